package dev.darban.core.subject;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.text.Json;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A field's value, with the rank that decides between two of them. */
public record Ranked(List<Long> rank, JsonNode value) {

    boolean beats(Ranked other) {
        int order = Arrays.compare(rank.toArray(Long[]::new), other.rank.toArray(Long[]::new));
        return order == 0 ? Json.canonical(value).compareTo(Json.canonical(other.value)) > 0 : order > 0;
    }

    static Map<String, Ranked> readAll(JsonNode json) {
        Map<String, Ranked> fields = new TreeMap<>();
        json.forEachEntry((name, pair) -> fields.put(
                name,
                new Ranked(
                        pair.path(0).valueStream().map(part -> part.asLong(0)).toList(), pair.path(1))));
        return fields;
    }

    static JsonNode writeAll(Map<String, Ranked> fields) {
        ObjectNode json = Json.object();
        fields.forEach((name, field) -> {
            ArrayNode pair = json.putArray(name);
            field.rank().forEach(pair.addArray()::add);
            pair.add(field.value());
        });
        return json;
    }
}
