package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What tells an item from another with its identity: all of it but what Meta may vary between copies of one fact. */
final class Essence {
    private static final Set<String> VARYING = Set.of(
            "timestamp",
            "sender",
            "recipient",
            "from",
            "from_user_id",
            "from_parent_user_id",
            "to",
            "to_user_id",
            "to_parent_user_id",
            "recipient_id",
            "recipient_user_id",
            "recipient_parent_user_id");

    /** For what can happen again under one id, such as a button tap or a payment's status. */
    static final UnaryOperator<JsonNode> WHOLE = UnaryOperator.identity();

    /** For what happens once. Its time, the way it names a person and its signed media URLs make no second event. */
    static final UnaryOperator<JsonNode> CONTENT = item -> {
        ObjectNode content = Fields.without(item, VARYING).deepCopy();
        content.findParents("url").forEach(holder -> ((ObjectNode) holder).remove("url"));
        return content;
    };

    private Essence() {}
}
