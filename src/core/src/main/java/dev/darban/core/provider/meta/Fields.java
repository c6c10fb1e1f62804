package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.text.Ids;
import dev.darban.core.text.Json;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads Meta's fields, any of which may be absent or of another type. */
final class Fields {
    private static final int MAX_ID = 1024;

    /** As seconds this is the year 5138, and as milliseconds 1973. */
    private static final long FIRST_MILLISECONDS = 100_000_000_000L;

    private Fields() {}

    /** The first of these fields that holds an id, or an empty string. An overlong id is replaced by its hash. */
    static String id(JsonNode holder, String... names) {
        return Stream.of(names)
                .flatMap(name -> Json.scalar(holder.path(name)).stream())
                .findFirst()
                .map(id -> id.length() > MAX_ID ? Ids.hash(id) : id)
                .orElse("");
    }

    /** In milliseconds, from a string or a number of seconds or milliseconds; 0 if there is none. */
    static long millis(JsonNode time) {
        long number = Math.max(0, time.asLong(0));
        return number < FIRST_MILLISECONDS ? number * 1000 : number;
    }

    static @Nullable String text(JsonNode node) {
        return node.isTextual() ? node.asText() : null;
    }

    /** A list's items. Anything else that is there counts as a list of one. */
    static List<JsonNode> items(JsonNode node) {
        if (node.isArray()) {
            return node.valueStream().toList();
        }
        return node.isMissingNode() || node.isNull() ? List.of() : List.of(node);
    }

    static int count(JsonNode holder, List<String> lists) {
        return lists.stream().mapToInt(list -> items(holder.path(list)).size()).sum();
    }

    /** A shallow copy without these fields. */
    static ObjectNode without(JsonNode object, Collection<String> names) {
        ObjectNode rest = Json.object();
        object.forEachEntry(rest::set);
        return rest.remove(names);
    }
}
