package dev.darban.core.provider;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.util.Map;
import java.util.Optional;

/**
 * One verified request, as raw bytes.
 *
 * @param notes what its provider kept from the headers
 */
@SuppressWarnings("ArrayRecordComponent")
public record Delivery(String id, Map<String, String> notes, byte[] body) {

    public Optional<String> note(String name) {
        return Optional.ofNullable(notes.get(name));
    }

    public JsonNode json() throws UnreadableException {
        return Json.read(body);
    }
}
