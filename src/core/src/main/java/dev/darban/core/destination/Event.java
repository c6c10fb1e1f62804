package dev.darban.core.destination;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;

/** The JSON that every destination gets, as a handler sees it. Fractions are read as exact decimals. */
public record Event(JsonNode json) {
    private static final JsonMapper EXACT = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    static Event read(byte[] json) throws IOException {
        return new Event(EXACT.readTree(json));
    }

    public String id() {
        return json.path("id").asText();
    }

    public String type() {
        return json.path("type").asText();
    }

    public String source() {
        return json.path("source").asText();
    }

    public JsonNode data() {
        return json.path("data");
    }

    public JsonNode context() {
        return json.path("context");
    }
}
