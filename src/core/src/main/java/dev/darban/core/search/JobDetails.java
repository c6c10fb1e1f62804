package dev.darban.core.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.job.Attempt;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobSummary;
import dev.darban.core.job.Schedule;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * All that is known of one job.
 *
 * @param delivery the raw body that it came from; empty once that has expired, or if no webhook caused it
 */
public record JobDetails(Job job, Optional<JsonNode> event, Optional<byte[]> delivery) {
    public JobSummary summary() {
        return JobSummary.of(job);
    }

    public List<Attempt> attempts() {
        return job.progress().history();
    }

    public Optional<Instant> nextAttempt() {
        return job.schedule().map(Schedule::availableAt);
    }

    public Optional<String> deliveryText() {
        return delivery.map(bytes -> new String(bytes, UTF_8));
    }
}
