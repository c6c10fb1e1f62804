package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.darban.core.text.Json;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the person that a WhatsApp item is from or to, among the item's own fields and its change's contacts. */
final class Contacts {
    private final List<JsonNode> contacts;
    private final boolean loneItem;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Set<Integer> used = new HashSet<>();

    Contacts(JsonNode contacts, boolean loneItem) {
        this.contacts = Fields.items(contacts);
        this.loneItem = loneItem;
        for (int position = 0; position < this.contacts.size(); position++) {
            for (String name : List.of("wa_id", "user_id")) {
                positions.putIfAbsent(Fields.id(this.contacts.get(position), name), position);
            }
        }
        positions.remove("");
    }

    /** @param role the prefix of the item's fields that name the person: {@code from}, {@code to} and the like */
    Person of(JsonNode item, String role) {
        return of(
                Fields.id(item, role, role + "_id"),
                Fields.id(item, role + "_user_id"),
                Fields.id(item, role + "_parent_user_id"));
    }

    /** A business-scoped user id comes first: people who have a username have no number in Meta's payloads. */
    Person of(String phone, String ownUserId, String ownParentId) {
        JsonNode contact = match(ownUserId, phone);
        Map<String, String> ids = new LinkedHashMap<>();
        ids.put("user_id", ownUserId.isEmpty() ? Fields.id(contact, "user_id") : ownUserId);
        ids.put("wa_id", Json.scalar(contact.path("wa_id")).isPresent() ? Fields.id(contact, "wa_id") : phone);
        ids.put("phone", phone);
        ids.put("parent_user_id", ownParentId.isEmpty() ? Fields.id(contact, "parent_user_id") : ownParentId);
        ids.values().removeIf(String::isEmpty);
        List<String> handles = ids.entrySet().stream()
                .map(id -> (id.getKey().endsWith("user_id") ? "user:" : "phone:") + id.getValue())
                .distinct()
                .toList();
        Json.scalar(contact.at("/profile/username")).ifPresent(username -> ids.put("username", username));
        return new Person(handles, ids, Fields.text(contact.at("/profile/name")), contact);
    }

    List<JsonNode> unused() {
        return IntStream.range(0, contacts.size())
                .filter(position -> !used.contains(position))
                .mapToObj(contacts::get)
                .toList();
    }

    /** A contact's {@code wa_id} can differ from the number, so a lone contact belongs to a lone item in any case. */
    private JsonNode match(String userId, String phone) {
        Integer position = positions.getOrDefault(userId, positions.get(phone));
        if (position == null && loneItem && contacts.size() == 1) {
            position = 0;
        }
        if (position == null) {
            return MissingNode.getInstance();
        }
        used.add(position);
        return contacts.get(position);
    }
}
