package dev.darban.core.provider;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.signature.Encoding;
import dev.darban.core.signature.Field;
import dev.darban.core.signature.Scheme;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.time.Instant;
import java.util.Optional;

final class Slack extends SingleEvent {
    private static final int MAX_CHALLENGE_BYTES = 4096;

    Slack() {
        super(
                "slack",
                Scheme.sha256(Field.header("X-Slack-Signature").after("v0="), Encoding.HEX)
                        .signing("v0:{timestamp}:{body}", Field.header("X-Slack-Request-Timestamp")),
                Locator.inBody("/event_id"),
                Locator.inBody("/event/type", "/type"),
                "app_mention");
    }

    @Override
    public Optional<String> challenge(byte[] verifiedBody) {
        try {
            JsonNode body = verifiedBody.length > MAX_CHALLENGE_BYTES ? Json.object() : Json.read(verifiedBody);
            return body.path("type").asText().equals("url_verification")
                    ? Json.scalar(body.path("challenge"))
                    : Optional.empty();
        } catch (UnreadableException form) {
            return Optional.empty();
        }
    }

    @Override
    String untyped(JsonNode body) {
        return body.has("command") ? "slash_command" : super.untyped(body);
    }

    @Override
    ObjectNode sampleBody(Instant now) {
        return Json.object()
                .put("type", "event_callback")
                .put("event_time", now.getEpochSecond())
                .set("event", Json.object().put("text", "سلام"));
    }
}
