package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.darban.core.provider.Fact;
import dev.darban.core.subject.SubjectUpdate;
import dev.darban.core.text.UnreadableException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits the value of one WhatsApp change into its messages, statuses, calls and history. */
final class WhatsApp {
    private static final List<String> LISTS =
            List.of("messages", "message_echoes", "statuses", "calls", "history", "user_preferences", "errors");

    private final ItemContext where;
    private final JsonNode value;
    private final Facts facts;
    private final Contacts contacts;

    WhatsApp(ItemContext where, JsonNode value, Facts facts) {
        this.where = where.atNumber(value.path("metadata"));
        this.value = value;
        this.facts = facts;
        int items = LISTS.stream()
                .filter(list -> !list.equals("errors"))
                .mapToInt(list -> Fields.items(value.path(list)).size())
                .sum();
        contacts = new Contacts(value.path("contacts"), items == 1 && !value.has("history"));
    }

    static boolean holdsItems(JsonNode value) {
        return LISTS.stream().anyMatch(list -> !Fields.items(value.path(list)).isEmpty());
    }

    void split() throws UnreadableException {
        int before = facts.count();
        for (String list : LISTS) {
            for (JsonNode item : Fields.items(value.path(list))) {
                if (!item.isObject()) {
                    facts.add(where.noting("list", TextNode.valueOf(list)).unknown(item));
                } else if (list.equals("history")) {
                    history(item);
                } else {
                    facts.add(fact(list, item));
                }
            }
        }
        ObjectNode rest = Fields.without(value, LISTS);
        rest.remove("contacts");
        if (!contacts.unused().isEmpty()) {
            rest.putArray("contacts").addAll(contacts.unused());
        }
        facts.addRest(where, rest, List.of("messaging_product", "metadata"), before);
    }

    private Fact fact(String list, JsonNode item) {
        // The media of old messages follows their history, in the list that new messages use.
        boolean old = where.field().equals("history");
        return switch (list) {
            case "messages" -> message(where, item, contacts.of(item, "from"), true, old);
            case "message_echoes" -> message(where, item, contacts.of(item, "to"), false, old);
            case "statuses" -> status(item);
            case "calls" -> call(item);
            case "user_preferences" ->
                contacts.of(Fields.id(item, "wa_id"), Fields.id(item, "user_id"), Fields.id(item, "parent_user_id"))
                        .describe(where, "", true)
                        .anonymous("user_preference", item);
            default -> where.anonymous("error", item);
        };
    }

    private void history(JsonNode chunk) throws UnreadableException {
        ItemContext inChunk = where.noting("history", chunk.path("metadata"));
        int before = facts.count();
        for (JsonNode thread : Fields.items(chunk.path("threads"))) {
            JsonNode about = thread.path("context");
            String phone = Fields.id(about, "wa_id").isEmpty() ? Fields.id(thread, "id") : Fields.id(about, "wa_id");
            Person person = contacts.of(phone, Fields.id(about, "user_id"), Fields.id(about, "parent_user_id"));
            ItemContext inThread = inChunk.noting("thread", Fields.without(thread, List.of("messages")));
            int beforeThread = facts.count();
            for (JsonNode item : Fields.items(thread.path("messages"))) {
                boolean inbound = person.ids().containsValue(Fields.id(item, "from", "from_user_id"));
                facts.add(message(inThread, item, person, inbound, true));
            }
            if (facts.count() == beforeThread) {
                facts.add(inChunk.unknown(thread));
            }
        }
        facts.addRest(inChunk, chunk, List.of("metadata", "threads"), before);
    }

    private static Fact message(ItemContext where, JsonNode item, Person person, boolean inbound, boolean old) {
        ItemContext described = person.describe(where, Fields.id(item, "group_id"), inbound);
        String id = Fields.id(item, "id");
        String type = Fields.id(item, "type");
        if (id.isEmpty()) {
            return described.unknown(item);
        }
        long at = Fields.millis(item.path("timestamp"));
        JsonNode body = item.path(type);
        String target = Fields.id(body, "original_message_id", "message_id");
        String kind =
                switch (type) {
                    case "edit", "reaction" -> type;
                    case "revoke" -> "delete";
                    default -> inbound ? "message" : "echo";
                };
        SubjectUpdate update =
                switch (kind) {
                    case "edit" ->
                        body.path("message").isObject()
                                ? MessageLife.edited(target, text(body.path("message")), at)
                                : MessageLife.mentioned(target);
                    case "delete" -> MessageLife.deleted(target);
                    case "reaction" ->
                        MessageLife.reacted(target, person.actor(where, inbound), Fields.text(body.path("emoji")), at);
                    default ->
                        MessageLife.withStatus(
                                MessageLife.sent(id, type, text(item), inbound, at),
                                Fields.id(item.path("history_context"), "status")
                                        .toLowerCase(Locale.ROOT));
                };
        String shownKind = old ? "history" : kind;
        return described.fact(
                shownKind,
                item,
                List.of(shownKind, id, type),
                List.of(id, update.id()),
                update.id().isEmpty() ? List.of() : List.of(update));
    }

    /** What a person would read as the message: its body, its caption, or the label of the button that was pressed. */
    private static @Nullable String text(JsonNode message) {
        JsonNode content = message.path(message.path("type").asText("text"));
        JsonNode reply = content.path(content.path("type").asText());
        return Stream.of(content.path("body"), content.path("caption"), content.path("text"), reply.path("title"))
                .filter(JsonNode::isTextual)
                .findFirst()
                .map(JsonNode::asText)
                .orElse(null);
    }

    private Fact status(JsonNode item) {
        boolean inGroup = Fields.id(item, "recipient_type").equals("group") || item.has("recipient_participant_id");
        Person person = contacts.of(item, inGroup ? "recipient_participant" : "recipient");
        ItemContext described = person.describe(where, inGroup ? Fields.id(item, "recipient_id") : "", false);
        String id = Fields.id(item, "id");
        String status = Fields.id(item, "status").toLowerCase(Locale.ROOT);
        String participant = Fields.id(
                item, "recipient_participant_user_id", "recipient_participant_id", "participant_recipient_id");
        if (id.isEmpty() || status.isEmpty()) {
            return described.unknown(item);
        }
        List<String> identity = List.of("status", id, status, participant);
        return Fields.id(item, "type").equals("call")
                ? described.fact("call_status", item, identity, List.of(id), List.of())
                : described.fact(
                        "status",
                        item,
                        identity,
                        List.of(id),
                        List.of(MessageLife.reached(id, status, participant, item.path("errors"))));
    }

    private Fact call(JsonNode item) {
        boolean inbound = !Fields.id(item, "direction").equals("BUSINESS_INITIATED");
        ItemContext described = contacts.of(item, inbound ? "from" : "to").describe(where, "", inbound);
        String id = Fields.id(item, "id");
        return id.isEmpty()
                ? described.unknown(item)
                : described.fact("call", item, List.of("call", id, Fields.id(item, "event")), List.of(id), List.of());
    }
}
