package dev.darban.core.telemetry;

public final class Faults {
    private Faults() {}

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
