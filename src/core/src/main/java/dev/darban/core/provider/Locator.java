package dev.darban.core.provider;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.http.Headers;
import dev.darban.core.signature.Field;
import dev.darban.core.text.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a provider puts a value. The receiver reads no body, so it notes either a header's value or where to look. */
record Locator(Optional<Field> header, List<String> pointers) {
    static final Locator NOWHERE = inBody();
    private static final String POINTERS = "_at";

    static Locator inHeader(String... names) {
        return new Locator(Optional.of(Field.header(names)), List.of());
    }

    /** @param pointers JSON pointers, of which the first that finds a string or number counts */
    static Locator inBody(String... pointers) {
        return new Locator(Optional.empty(), List.of(pointers));
    }

    void note(String name, Headers headers, Map<String, String> notes) {
        header.flatMap(field -> field.whole(headers)).ifPresent(value -> notes.put(name, value));
        if (!pointers.isEmpty()) {
            notes.put(name + POINTERS, String.join("\n", pointers));
        }
    }

    static Optional<String> find(String name, Delivery delivery, JsonNode body) {
        return delivery.note(name)
                .or(() -> delivery.note(name + POINTERS).stream()
                        .flatMap(String::lines)
                        .flatMap(pointer -> Json.scalar(body.at(pointer)).stream())
                        .findFirst());
    }

    void addTo(Map<String, String> headers, String value) {
        header.ifPresent(field -> headers.put(field.name(), value));
    }

    void addTo(ObjectNode body, String value) {
        pointers.stream().findFirst().map(JsonPointer::compile).ifPresent(at -> {
            ObjectNode holder = body;
            for (; !at.tail().matches(); at = at.tail()) {
                holder = holder.withObjectProperty(at.getMatchingProperty());
            }
            holder.put(at.getMatchingProperty(), value);
        });
    }
}
