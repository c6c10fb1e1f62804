package dev.darban.core.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.text.Json;
import java.util.Arrays;
import java.util.Optional;

/** The message that reports a dead job. Moved back to the work queue, it replays the job. */
final class DeadLetter {
    private DeadLetter() {}

    static String write(Job job, String reason, Optional<byte[]> payload) {
        ObjectNode letter = Ticket.naming(job.id());
        letter.putObject("dead")
                .put("round", job.ledger().round())
                .put("reason", reason)
                .put("source", job.label().source())
                .put("type", job.label().type())
                .put("correlation_id", job.label().correlationId());
        return payload.filter(bytes -> bytes.length < WorkQueue.MAX_MESSAGE_BYTES)
                .map(bytes -> Json.text(including(letter.deepCopy(), bytes)))
                .filter(whole -> whole.getBytes(UTF_8).length <= WorkQueue.MAX_MESSAGE_BYTES)
                .orElseGet(() -> Json.text(letter.put("payload_omitted", "see: darban show " + job.id())));
    }

    private static ObjectNode including(ObjectNode letter, byte[] payload) {
        String text = new String(payload, UTF_8);
        return Arrays.equals(text.getBytes(UTF_8), payload)
                ? letter.put("payload", text)
                : letter.put("payload_base64", payload);
    }
}
