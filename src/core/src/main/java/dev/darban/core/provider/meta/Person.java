package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.darban.core.text.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The customer's side of a conversation.
 *
 * @param ids every identifier that Meta gave, under Meta's own names
 * @param raw Meta's own record of the person
 */
record Person(Map<String, String> ids, @Nullable String name, JsonNode raw) {
    static final String PREVIOUS = "previous_";

    /** The ids that make keys, the most lasting first. People who have a username have no number in Meta's payloads. */
    private static final List<String> KEYED = List.of(
            "psid",
            "igsid",
            "user_ref",
            "user_id",
            "wa_id",
            "phone",
            "parent_user_id",
            "previous_user_id",
            "previous_wa_id",
            "previous_parent_user_id");

    /** Someone on Messenger or Instagram. */
    static Person inMessaging(ItemContext where, JsonNode side) {
        return new Person(Map.of(), Fields.text(side.path("name")), side)
                .with(where.product().equals("instagram") ? "igsid" : "psid", Fields.id(side, "id"))
                .with("user_ref", Fields.id(side, "user_ref"))
                .with("username", Fields.id(side, "username"));
    }

    /** With this id too, unless it is empty or one of that name is known. */
    Person with(String idName, String id) {
        return ids.containsKey(idName) ? this : replacing(idName, id);
    }

    /** With this id from now on. The one that it replaces is kept as the previous one. */
    Person changing(String idName, String id) {
        String before = ids.getOrDefault(idName, id);
        return id.isEmpty() ? this : replacing(idName, id).with(PREVIOUS + idName, before.equals(id) ? "" : before);
    }

    private Person replacing(String idName, String id) {
        Map<String, String> more = new LinkedHashMap<>(ids);
        more.put(idName, id);
        return id.isEmpty() ? this : new Person(more, name, raw);
    }

    /** The ids that name this person and nobody else, the most lasting first. */
    List<String> keyedIds() {
        return KEYED.stream().filter(ids::containsKey).map(ids::get).distinct().toList();
    }

    List<String> keys(ItemContext where) {
        return prefixed(where.product() + ":", handles());
    }

    /** Missing if nothing names the person. */
    JsonNode contact(ItemContext where) {
        List<String> keys = keys(where);
        if (keys.isEmpty()) {
            return MissingNode.getInstance();
        }
        ObjectNode contact = keyed(keys).put("name", name);
        ids.forEach(contact.putObject("ids")::put);
        return contact.set("raw", raw.isMissingNode() ? null : raw);
    }

    /** @param group the group's id, or empty for a conversation with this person alone */
    ItemContext describe(ItemContext where, String group, boolean inbound) {
        ItemContext described = where.noting("direction", TextNode.valueOf(inbound ? "inbound" : "outbound"))
                .noting("contact", contact(where));
        List<String> sides = group.isEmpty() ? handles() : List.of("group:" + group);
        return sides.isEmpty()
                ? described
                : described.noting(
                        "conversation", keyed(prefixed(where.product() + ":" + where.account() + ":", sides)));
    }

    private List<String> handles() {
        return KEYED.stream()
                .filter(ids::containsKey)
                .map(idName -> switch (idName) {
                            case "wa_id", "phone", "previous_wa_id" -> "phone:";
                            case "user_ref" -> "ref:";
                            default -> "user:";
                        }
                        + ids.get(idName))
                .distinct()
                .toList();
    }

    private static List<String> prefixed(String prefix, List<String> handles) {
        return handles.stream().map(handle -> prefix + handle).toList();
    }

    private static ObjectNode keyed(List<String> keys) {
        ObjectNode keyed = Json.object().put("key", keys.get(0));
        keys.forEach(keyed.putArray("keys")::add);
        return keyed;
    }
}
