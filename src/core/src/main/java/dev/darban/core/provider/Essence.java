package dev.darban.core.provider;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What is equal in all copies of an event's data.
 *
 * @param retryChanges pointers to the fields that a retry may change
 */
record Essence(List<String> retryChanges) implements UnaryOperator<JsonNode> {
    static Essence without(String pointers) {
        if (!pointers.matches("/\\S+(\\s+/\\S+)*")) {
            throw new IllegalArgumentException("must be JSON pointers with spaces between them, such as /attempt");
        }
        return new Essence(List.of(pointers.split("\\s+", -1)));
    }

    @Override
    public JsonNode apply(JsonNode data) {
        JsonNode essence = retryChanges.isEmpty() ? data : data.deepCopy();
        for (String pointer : retryChanges) {
            JsonPointer at = JsonPointer.compile(pointer);
            if (essence.at(at.head()) instanceof ObjectNode holder) {
                holder.remove(at.last().getMatchingProperty());
            }
        }
        return essence;
    }
}
