package dev.darban.core.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.job.JobKind;
import dev.darban.core.table.Table;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.util.Optional;

/**
 * The body of a queue message. It only names a job: the table decides what, if anything, is left to do.
 *
 * @param diedAfterReplays on a dead letter, how often the job had been replayed when it died
 */
public record JobMessage(String jobId, Optional<Integer> diedAfterReplays) {

    static ObjectNode naming(String jobId) {
        return Json.object().put("v", Table.FORMAT).put("job", jobId);
    }

    public static JobMessage parse(String body) throws UnreadableException {
        JsonNode json = Json.read(body.getBytes(UTF_8));
        String jobId = json.path("job").asText();
        if (json.path("v").asInt(0) != Table.FORMAT || JobKind.of(jobId).isEmpty()) {
            throw new UnreadableException("it is not a Darban message of format " + Table.FORMAT);
        }
        JsonNode dead = json.path("dead");
        return new JobMessage(
                jobId, dead.isObject() ? Optional.of(dead.path("round").asInt(0)) : Optional.empty());
    }
}
