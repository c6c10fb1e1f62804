package dev.darban.core.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.table.Table;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.util.Optional;

/**
 * The body of a queue message. It only names a job: the table decides what, if anything, is left to do.
 *
 * @param deadRound on a dead letter, the round in which the job died
 */
public record Ticket(String jobId, Optional<Integer> deadRound) {

    static ObjectNode naming(String jobId) {
        return Json.object().put("v", Table.FORMAT).put("job", jobId);
    }

    static Ticket parse(String body) throws UnreadableException {
        JsonNode json = Json.read(body.getBytes(UTF_8));
        String jobId = json.path("job").asText();
        if (json.path("v").asInt(0) != Table.FORMAT || Kind.of(jobId).isEmpty()) {
            throw new UnreadableException("it is not a Darban message of format " + Table.FORMAT);
        }
        JsonNode dead = json.path("dead");
        return new Ticket(
                jobId, dead.isObject() ? Optional.of(dead.path("round").asInt(0)) : Optional.empty());
    }
}
