package dev.darban.core.job;

import java.time.Instant;

/** What a list shows of a job. */
public record JobSummary(
        String id, JobState state, String source, String type, String correlationId, Instant createdAt, String reason) {

    public static JobSummary of(Job job) {
        JobHeader header = job.header();
        return new JobSummary(
                job.id(),
                job.state(),
                header.source(),
                header.type(),
                header.correlationId(),
                header.createdAt(),
                job.reason());
    }
}
