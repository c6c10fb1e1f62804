package dev.darban.core.telemetry;

/** The custom metrics, in the namespace {@code Darban} with the dimension {@code FunctionName}. */
public enum Metric {
    SIGNATURE_FAILURES("SignatureFailures", "Count"),
    UNHELD_REQUESTS("UnheldRequests", "Count"),
    DROPPED_COPIES("DroppedCopies", "Count"),
    SETTINGS_FAILURES("SettingsFailures", "Count"),
    FAILED_ATTEMPTS("FailedAttempts", "Count"),
    DEAD_LETTERS("DeadLetters", "Count"),
    RECEIVER_FAULTS("ReceiverFaults", "Count"),
    WORKER_FAULTS("WorkerFaults", "Count"),
    OLDEST_ATTENTION("OldestOrderAttentionAge", "Seconds"),
    ORDERS_TO_REVIEW("OrdersToReview", "Count"),
    UNWANTED_ORDER_EVENTS("UnwantedOrderEvents", "Count"),
    RECONCILIATION_AGE("ReconciliationAge", "Seconds"),
    FAILING_DESTINATIONS("FailingDestinations", "Count"),
    LONGEST_PAUSE("LongestPause", "Seconds"),
    SWEEPS("Sweeps", "Count"),
    OLDEST_UNFINISHED("OldestUnfinishedAge", "Seconds");

    private final String title;
    private final String unit;

    Metric(String title, String unit) {
        this.title = title;
        this.unit = unit;
    }

    public String title() {
        return title;
    }

    String unit() {
        return unit;
    }
}
