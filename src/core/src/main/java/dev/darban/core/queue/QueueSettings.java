package dev.darban.core.queue;

import dev.darban.core.settings.Values;
import dev.darban.core.text.Durations;
import java.time.Duration;

/**
 * @param priorityUrl the queue of payments and order checks
 * @param backlogUrl the queue that has a destination's waiting list worked through
 * @param sweepAfter how long work may be overdue before the sweeper queues it again
 */
public record QueueSettings(String url, String priorityUrl, String backlogUrl, Duration sweepAfter) {
    /** An upgrade can change a function's code before its environment, so the work queue stands in for the others. */
    public static QueueSettings read(Values values) {
        String url = values.required("QUEUE_URL", "it names the SQS work queue");
        return new QueueSettings(
                url,
                values.text("PRIORITY_QUEUE_URL").orElse(url),
                values.text("BACKLOG_QUEUE_URL").orElse(url),
                values.parsed("SWEEP_AFTER", Durations::positive).orElse(Duration.ofMinutes(2)));
    }
}
