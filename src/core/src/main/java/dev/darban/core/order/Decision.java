package dev.darban.core.order;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** What an operator decided about an order, kept on the order for good. */
public record Decision(Kind kind, String by, String reason, Instant at) {
    public enum Kind {
        ACCEPT,
        CANCEL,
        REOPEN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Decision read(JsonNode json) {
        return new Decision(
                Kind.valueOf(json.path("decision").asText().toUpperCase(Locale.ROOT)),
                json.path("by").asText(),
                json.path("reason").asText(),
                Instant.parse(json.path("at").asText()));
    }

    ObjectNode json() {
        return Json.object().put("decision", kind.label()).setAll(signature());
    }

    /** Who decided, why and when. */
    ObjectNode signature() {
        return Json.object()
                .put("by", by)
                .put("reason", reason)
                .put("at", at.truncatedTo(ChronoUnit.SECONDS).toString());
    }
}
