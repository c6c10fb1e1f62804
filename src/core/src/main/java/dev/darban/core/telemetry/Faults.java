package dev.darban.core.telemetry;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

public final class Faults {
    private Faults() {}

    /** The failure, then its cause, and so on. */
    public static List<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(16)
                .toList();
    }

    /** The innermost message, since a wrapper's often starts with a class's name. Empty if there is none. */
    public static String message(Throwable failure) {
        return causes(failure).stream()
                .filter(cause -> !String.valueOf(cause.getCause()).equals(cause.getMessage()))
                .flatMap(cause -> Stream.ofNullable(cause.getMessage()))
                .reduce("", (outer, inner) -> inner);
    }

    /** For upkeep that a later run repeats: a fault is logged and counted, and what comes after it still runs. */
    public static void contain(String step, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            Log.error(step + ".fault", e)
                    .with("next", "a later run tries again")
                    .count(Metric.WORKER_FAULTS)
                    .write();
        }
    }
}
