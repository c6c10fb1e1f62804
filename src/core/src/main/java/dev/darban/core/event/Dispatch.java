package dev.darban.core.event;

import static java.util.Objects.requireNonNull;

import dev.darban.core.destination.Destinations;
import dev.darban.core.job.JobHeader;
import dev.darban.core.provider.Fact;
import dev.darban.core.runner.Outcome;
import dev.darban.core.runner.Planner;
import dev.darban.core.runner.Task;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** An event's work: whatever must happen to it first, then one task for each destination that wants it. */
public final class Dispatch implements Planner {
    public static final String DESTINATION = "to:";
    public static final String CONFIRM = "confirm";
    public static final String MERGE = "merge";

    private static final String FIRST = "first";
    private static final String IGNORE = "ignore";
    private static final String OWED = "owed";

    private final Destinations destinations;
    private final Map<String, Function<Task.Input, Outcome>> preparations;

    public Dispatch(Destinations destinations, Map<String, Function<Task.Input, Outcome>> preparations) {
        this.destinations = destinations;
        this.preparations = preparations;
    }

    /** Picks, by their tasks' names, the sends to these destinations. */
    public static Predicate<String> sendsTo(Predicate<String> destination) {
        return task -> task.startsWith(DESTINATION) && destination.test(task.substring(DESTINATION.length()));
    }

    static Map<String, String> notes(Fact.Handling handling) {
        if (handling instanceof Fact.Handling.Ignore ignore) {
            return Map.of(IGNORE, ignore.reason());
        }
        if (handling instanceof Fact.Handling.Merge) {
            return Map.of(FIRST, MERGE);
        }
        if (handling instanceof Fact.Handling.Announce) {
            return Map.of(OWED, "true");
        }
        return handling instanceof Fact.Handling.Confirm ? Map.of(FIRST, CONFIRM) : Map.of();
    }

    @Override
    public List<List<Task>> stages(JobHeader header) {
        Optional<String> ignored = header.note(IGNORE);
        if (ignored.isPresent()) {
            return List.of(List.of(new Task("route", input -> new Outcome.Ignored(ignored.get()))));
        }
        return header.note(FIRST)
                .map(name -> List.of(List.of(new Task(name, requireNonNull(preparations.get(name)))), sends(header)))
                .orElseGet(() -> List.of(sends(header)));
    }

    private List<Task> sends(JobHeader header) {
        List<Task> sends = destinations.wanting(header.type()).entrySet().stream()
                .map(named -> new Task(
                        DESTINATION + named.getKey(),
                        input -> named.getValue().send(header, input.payload().get())))
                .toList();
        return sends.isEmpty() ? List.of(new Task("route", input -> unwanted(header))) : sends;
    }

    private static Outcome unwanted(JobHeader header) {
        if (header.note(OWED).isPresent()) {
            header.describe(Log.warning("order.unwanted"))
                    .count(Metric.UNWANTED_ORDER_EVENTS)
                    .write();
        }
        return new Outcome.Ignored("no destination wants " + header.type());
    }
}
