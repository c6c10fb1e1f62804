package dev.darban.cli.events;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.cli.Moments;
import dev.darban.core.job.JobSummary;
import dev.darban.core.text.Json;

/** A job as one line, for people and for scripts. */
final class Rows {
    private Rows() {}

    static String text(JobSummary job) {
        return "%s  %s  %-7s  %-10s  %-28s  %s"
                .formatted(
                        Moments.show(job.createdAt()),
                        job.id(),
                        job.state().label(),
                        job.source(),
                        job.type(),
                        job.reason())
                .strip();
    }

    static ObjectNode json(JobSummary job) {
        return Json.object()
                .put("id", job.id())
                .put("type", job.type())
                .put("state", job.state().label())
                .put("source", job.source())
                .put("timestamp", Moments.show(job.createdAt()))
                .put("correlation_id", job.correlationId())
                .put("reason", job.reason().isEmpty() ? null : job.reason());
    }
}
