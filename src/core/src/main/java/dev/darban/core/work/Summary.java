package dev.darban.core.work;

import java.time.Instant;

/** What a list shows of a job. */
public record Summary(
        String id, State state, String source, String type, String correlationId, Instant createdAt, String reason) {

    public static Summary of(Job job) {
        Label label = job.label();
        return new Summary(
                job.id(),
                job.state(),
                label.source(),
                label.type(),
                label.correlationId(),
                label.createdAt(),
                job.status().reason());
    }
}
