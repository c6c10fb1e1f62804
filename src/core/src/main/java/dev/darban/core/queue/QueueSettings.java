package dev.darban.core.queue;

import dev.darban.core.settings.Values;
import dev.darban.core.text.Durations;
import java.time.Duration;

/** @param sweepAfter how long work may be overdue before the sweeper queues it again */
public record QueueSettings(String url, Duration sweepAfter) {
    public static QueueSettings read(Values values) {
        return new QueueSettings(
                values.required("QUEUE_URL", "it names the SQS work queue"),
                values.parsed("SWEEP_AFTER", Durations::positive).orElse(Duration.ofMinutes(2)));
    }
}
