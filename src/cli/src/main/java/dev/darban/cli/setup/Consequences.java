package dev.darban.cli.setup;

import dev.darban.cli.Deployment;
import dev.darban.cli.Names;
import dev.darban.core.Operator;
import dev.darban.core.Settings;
import dev.darban.core.backlog.DestinationControl;
import dev.darban.core.destination.DestinationSettings;
import dev.darban.core.job.JobState;
import dev.darban.core.search.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What a change of settings means beyond the lines that change, in sentences for the operator. */
record Consequences(Deployment deployment, Settings before, Settings after) {
    private static final int COUNTED = 1000;

    static List<String> of(Deployment deployment, StoredSettings stored) {
        return stored.earlierSettings()
                .map(before -> new Consequences(deployment, before, stored.settings()).all())
                .orElse(List.of());
    }

    private List<String> all() {
        List<String> notes = new ArrayList<>();
        Set<String> had = addressed(before);
        Set<String> has = addressed(after);
        had.stream().filter(name -> !has.contains(name)).forEach(name -> notes.add(removed(name)));
        for (DestinationSettings destination : after.destinations()) {
            String name = destination.name();
            Optional<DestinationSettings> earlier = before.destinations().stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst();
            if (earlier.isEmpty() && !destination.hasAddress()) {
                notes.add("Destination " + name
                        + Names.nearest(name, has).map(Names::didYouMean).orElse("")
                        + " has no URL or QUEUE_URL, so nothing reaches it unless it is a Java handler.");
            } else if (destination.url().isPresent()
                    && !had.contains(name)
                    && earlier.filter(each -> !each.secrets().isEmpty()).isPresent()) {
                notes.add("Destination " + name + " uses the secrets that it already has; see: darban secrets");
            }
        }
        after.sources().all().stream()
                .filter(source -> source.secrets().isEmpty()
                        && before.source(source.name()).isEmpty())
                .forEach(source -> notes.add("Source " + source.name()
                        + " accepts nothing until it has its secret; run: darban secrets set " + source.name()));
        return notes;
    }

    private String removed(String name) {
        Operator operator = deployment.operator();
        long waiting = operator.destinations().overview().stream()
                .filter(each -> each.state().name().equals(name))
                .mapToLong(DestinationControl.Overview::waiting)
                .sum();
        long pending = count(operator, name, JobState.PENDING);
        long dead = count(operator, name, JobState.DEAD);
        if (waiting + pending + dead == 0) {
            return "Destination " + name + " is removed. Nothing is owed to it.";
        }
        return ("Destination %1$s is removed, and is still owed %2$s pending and %3$s dead events. They are kept, but"
                        + " cannot be sent until it is back; to give them up, run: darban discard --to %1$s")
                .formatted(name, waiting >= pending ? Long.toString(waiting) : counted(pending), counted(dead));
    }

    private static long count(Operator operator, String destination, JobState state) {
        return operator.search()
                .list(Filter.NONE.inStates(state).forDestination(destination), COUNTED)
                .limit(COUNTED)
                .count();
    }

    private static String counted(long count) {
        return count < COUNTED ? Long.toString(count) : "at least " + count;
    }

    private static Set<String> addressed(Settings settings) {
        return settings.destinations().stream()
                .filter(DestinationSettings::hasAddress)
                .map(DestinationSettings::name)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
