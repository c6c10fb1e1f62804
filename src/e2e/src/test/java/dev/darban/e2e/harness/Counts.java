package dev.darban.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What arrived, held against what was acknowledged. */
public record Counts(Set<String> lost, Set<String> unexpected, Set<String> withTwoIds, int deliveredAgain) {
    public static Counts of(Set<String> expected, World world) {
        Map<String, Set<String>> ids = new HashMap<>();
        int arrivals = 0;
        for (World.Arrival arrival : world.arrivals) {
            JsonNode event = arrival.event();
            ids.computeIfAbsent(Webhook.factOf(event), fact -> new HashSet<>())
                    .add(event.path("id").asText());
            arrivals++;
        }
        return new Counts(
                those(expected, fact -> !ids.containsKey(fact)),
                those(ids.keySet(), fact -> !expected.contains(fact)),
                those(ids.keySet(), fact -> ids.get(fact).size() > 1),
                arrivals - ids.values().stream().mapToInt(Set::size).sum());
    }

    public void assertNothingIsAmiss() {
        assertThat(lost).as("lost").isEmpty();
        assertThat(unexpected).as("unexpected").isEmpty();
        assertThat(withTwoIds).as("facts with two ids").isEmpty();
    }

    private static Set<String> those(Set<String> facts, Predicate<String> test) {
        return facts.stream().filter(test).collect(Collectors.toCollection(TreeSet::new));
    }
}
