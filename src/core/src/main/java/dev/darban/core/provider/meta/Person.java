package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.darban.core.text.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The customer's side of a conversation.
 *
 * @param handles each way to name the person that never passes to somebody else's account, the most lasting first
 * @param ids every identifier that Meta gave, under Meta's own names
 * @param raw Meta's own record of the person
 */
record Person(
        List<String> handles,
        Map<String, String> ids,
        @Nullable String name,
        JsonNode raw) {

    /** Who reacted: this person, or the business. */
    String actor(ItemContext where, boolean inbound) {
        return inbound ? where.product() + ":" + handles.stream().findFirst().orElse("unknown") : "business";
    }

    /** @param group the group's id, or empty for a conversation with this person alone */
    ItemContext describe(ItemContext where, String group, boolean inbound) {
        ItemContext described = where.noting("direction", TextNode.valueOf(inbound ? "inbound" : "outbound"));
        if (!handles.isEmpty()) {
            ObjectNode contact = keys(where.product() + ":", handles).put("name", name);
            ids.forEach(contact.putObject("ids")::put);
            described = described.noting("contact", contact.set("raw", raw.isMissingNode() ? null : raw));
        }
        List<String> sides = group.isEmpty() ? handles : List.of("group:" + group);
        return sides.isEmpty()
                ? described
                : described.noting("conversation", keys(where.product() + ":" + where.account() + ":", sides));
    }

    private static ObjectNode keys(String prefix, List<String> handles) {
        ObjectNode named = Json.object().put("key", prefix + handles.get(0));
        ArrayNode keys = named.putArray("keys");
        handles.forEach(handle -> keys.add(prefix + handle));
        return named;
    }
}
