package dev.darban.core.destination;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.job.JobHeader;
import dev.darban.core.text.Expression;
import dev.darban.core.text.TypePatterns;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Which destinations exist, and which events each wants. */
public record Routing(Map<String, Subscription> subscriptions) {
    /**
     * A destination that says what it wants exists even without an address, so that its events wait for it. A secret
     * alone is no destination yet: it is made before the URL is known.
     *
     * @param handlers the types that each Java handler asks for
     */
    public static Routing of(List<DestinationSettings> settings, Map<String, String> handlers) {
        Map<String, Subscription> all = new TreeMap<>();
        handlers.forEach((name, types) ->
                all.put(name, new Subscription(TypePatterns.parse(types), Set.of(), Optional.empty())));
        for (DestinationSettings each : settings) {
            if (each.hasAddress()
                    || each.types().isPresent()
                    || !each.sources().isEmpty()
                    || each.filter().isPresent()) {
                TypePatterns types = each.types().orElse(TypePatterns.parse(handlers.getOrDefault(each.name(), "*")));
                all.put(each.name(), new Subscription(types, each.sources(), each.filter()));
            }
        }
        return new Routing(all);
    }

    public Set<String> names() {
        return subscriptions.keySet();
    }

    /** By type and source. A filter needs the whole event, which a confirmation or a merge has yet to complete. */
    public List<String> candidates(JobHeader event) {
        return subscriptions.entrySet().stream()
                .filter(each -> each.getValue().exclusion(event).isEmpty())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** A destination that has vanished from the settings has no filter, so the event stays owed to it. */
    public boolean passesFilter(String destination, Supplier<JsonNode> event) throws Expression.FailedException {
        Subscription subscription = subscriptions.get(destination);
        return subscription == null || subscription.passesFilter(event);
    }
}
