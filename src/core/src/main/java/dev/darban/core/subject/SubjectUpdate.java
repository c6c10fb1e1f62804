package dev.darban.core.subject;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.text.Json;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What one fact says about a subject, as ranked values. The highest rank wins each field and equal ranks are decided by
 * value, so merging is commutative, associative and idempotent: no order or repetition changes the final state.
 *
 * @param principal the field that the fact is mainly about; the fact is stale if it loses that one
 * @param fields by name, where {@code a/b} is the entry {@code b} of the map {@code a}
 */
public record SubjectUpdate(String id, String principal, Map<String, Ranked> fields) {

    public static SubjectUpdate of(String id, String principal, @Nullable Object value, long... rank) {
        return new SubjectUpdate(id, principal, Map.of()).and(principal, value, rank);
    }

    /** @param value text, a boolean or JSON; null clears the field */
    public SubjectUpdate and(String field, @Nullable Object value, long... rank) {
        Map<String, Ranked> more = new TreeMap<>(fields);
        more.put(field, new Ranked(LongStream.of(rank).boxed().toList(), Json.tree(value)));
        return new SubjectUpdate(id, principal, more);
    }

    /** With the other's fields too, which replace those of the same name. */
    public SubjectUpdate and(SubjectUpdate other) {
        Map<String, Ranked> more = new TreeMap<>(fields);
        more.putAll(other.fields);
        return new SubjectUpdate(id, principal, more);
    }

    static SubjectUpdate read(JsonNode json) {
        return new SubjectUpdate(
                json.path("id").asText(), json.path("principal").asText(), Ranked.readAll(json.path("fields")));
    }

    JsonNode write() {
        return Json.object().put("id", id).put("principal", principal).set("fields", Ranked.writeAll(fields));
    }
}
