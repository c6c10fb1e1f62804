package dev.darban.core.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.work.Attempt;
import dev.darban.core.work.Job;
import dev.darban.core.work.Status;
import dev.darban.core.work.Summary;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * All that is known of one job.
 *
 * @param delivery the raw body that it came from; empty once that has expired, or if no webhook caused it
 */
public record Story(Job job, Optional<JsonNode> event, Optional<byte[]> delivery) {
    public Summary summary() {
        return Summary.of(job);
    }

    public List<Attempt> attempts() {
        return job.ledger().history();
    }

    public Optional<Instant> nextAttempt() {
        return job.status() instanceof Status.Pending pending ? Optional.of(pending.availableAt()) : Optional.empty();
    }

    public Optional<String> deliveryText() {
        return delivery.map(bytes -> new String(bytes, UTF_8));
    }
}
