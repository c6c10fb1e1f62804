package dev.darban.core.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.job.JobKind;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.util.Optional;

/** The body of a queue message. It only names something: the table decides what, if anything, is left to do. */
public sealed interface QueueMessage {
    /** @param diedAfterReplays on a dead letter, how often the job had been replayed when it died */
    record RunJob(String jobId, Optional<Integer> diedAfterReplays) implements QueueMessage {}

    record Drain(String destination) implements QueueMessage {}

    /** Still format 1, so that a worker of that format does not take it for a dead letter during an upgrade. */
    static ObjectNode runJob(String jobId) {
        return Json.object().put("v", 1).put("job", jobId);
    }

    static ObjectNode drain(String destination) {
        return Json.object().put("v", 2).put("drain", destination);
    }

    static QueueMessage parse(String body) throws UnreadableException {
        JsonNode json = Json.read(body.getBytes(UTF_8));
        int format = json.path("v").asInt(0);
        String jobId = json.path("job").asText();
        if (format == 1 && JobKind.of(jobId).isPresent()) {
            JsonNode dead = json.path("dead");
            return new RunJob(
                    jobId, dead.isObject() ? Optional.of(dead.path("round").asInt(0)) : Optional.empty());
        }
        if (format == 2 && json.path("drain").asText().matches("[a-z0-9]+")) {
            return new Drain(json.path("drain").asText());
        }
        throw new UnreadableException("it is not a message that this release of Darban knows");
    }
}
