package dev.darban.core.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.job.Attempt;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobSummary;
import dev.darban.core.job.Schedule;
import dev.darban.core.job.SendState;
import dev.darban.core.job.TaskProgress;
import dev.darban.core.job.TaskState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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
        Stream<Instant> retries = job.progress().tasks().values().stream()
                .filter(task -> task.is(TaskState.WAITING) && task.attempts() > 0)
                .map(TaskProgress::due);
        return Stream.concat(
                        job.schedule().filter(schedule -> !schedule.isWaiting()).map(Schedule::availableAt).stream(),
                        retries)
                .min(Comparator.naturalOrder());
    }

    public Map<String, SendState> destinations() {
        return SendState.of(job);
    }

    public Optional<String> deliveryText() {
        return delivery.map(bytes -> new String(bytes, UTF_8));
    }
}
