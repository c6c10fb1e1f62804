package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.provider.Fact;
import dev.darban.core.subject.SubjectUpdate;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The facts of WhatsApp's messages and their statuses.
 *
 * @param prefix comes before each fact's kind
 */
record WhatsAppMessages(String prefix) {

    /** @param old whether the message comes from a history sync */
    Fact message(ItemContext where, JsonNode item, Person named, boolean inbound, boolean old) {
        // An echo on standby holds the request that sent it.
        JsonNode request = item.path("message");
        JsonNode message = !item.has("type") && request.isObject() ? request : item;
        String id = Fields.id(item, "id");
        String type = Fields.id(message, "type");
        JsonNode body = message.path(type);
        Person person = type.equals("system")
                ? Contacts.changed(named, body)
                : Contacts.addressed(
                        Contacts.addressed(named, Fields.id(request, "to")), Fields.id(request, "recipient"));
        ItemContext described = person.describe(where, Fields.id(item, "group_id"), inbound);
        if (id.isEmpty()) {
            return described.unknown(item);
        }
        long at = Fields.millis(item.path("timestamp"));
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
                                ? MessageLife.edited(target, content(body.path("message")), at)
                                : MessageLife.mentioned(target);
                    case "delete" -> MessageLife.deleted(target);
                    case "reaction" -> MessageLife.reacted(target, described, Fields.text(body.path("emoji")), at);
                    default ->
                        MessageLife.withStatus(
                                MessageLife.sent(id, type, content(message), inbound, at),
                                status(item.path("history_context")));
                };
        String shownKind = prefix + (old ? "history" : kind);
        return described
                .fact(
                        shownKind,
                        item,
                        List.of(shownKind, id, Fields.id(item, "type")),
                        List.of(id, update.id()),
                        update.id().isEmpty() ? List.of() : List.of(update))
                // The way that a reaction names its person bears on the state.
                .distinctBy(kind.equals("reaction") ? Essence.WHOLE : Essence.CONTENT);
    }

    Fact status(ItemContext where, JsonNode item, Contacts contacts) {
        String participant = Fields.id(
                item, "recipient_participant_user_id", "recipient_participant_id", "participant_recipient_id");
        boolean inGroup = Fields.id(item, "recipient_type").equals("group") || !participant.isEmpty();
        Person person = Contacts.addressed(
                contacts.of(item, inGroup ? "recipient_participant" : "recipient"),
                inGroup
                        ? Fields.id(item, "participant_recipient_id")
                        : Fields.id(item.path("message"), "recipient_id"));
        ItemContext described = person.describe(where, inGroup ? Fields.id(item, "recipient_id") : "", false);
        String id = Fields.id(item, "id");
        String status = status(item);
        if (id.isEmpty() || status.isEmpty()) {
            return described.unknown(item);
        }
        List<String> identity = List.of(prefix + "status", id, status, participant);
        return switch (Fields.id(item, "type")) {
            case "call" ->
                described
                        .fact(prefix + "call_status", item, identity, List.of(id), List.of())
                        .distinctBy(Essence.CONTENT);
            case "payment" ->
                described
                        .fact(
                                prefix + "payment_status",
                                item,
                                identity,
                                List.of(id, Fields.id(item.path("payment"), "reference_id")),
                                List.of())
                        .distinctBy(Essence.WHOLE);
            default -> {
                List<String> names = participant.isEmpty() ? List.of() : person.keyedIds();
                SubjectUpdate update = MessageLife.reached(id, status, names, item.path("errors"));
                yield described
                        .fact(prefix + "status", item, identity, List.of(id), List.of(update))
                        .distinctBy(Essence.CONTENT);
            }
        };
    }

    private static String status(JsonNode holder) {
        return Fields.id(holder, "status").toLowerCase(Locale.ROOT);
    }

    /** Its text is what a person would read: its body, its caption, or the label of the button that was pressed. */
    private static MessageLife.Content content(JsonNode message) {
        JsonNode content = message.path(message.path("type").asText("text"));
        JsonNode reply = content.path(content.path("type").asText());
        String text = Stream.of(
                        content.path("body"), content.path("caption"), content.path("text"), reply.path("title"))
                .filter(JsonNode::isTextual)
                .findFirst()
                .map(JsonNode::asText)
                .orElse(null);
        return new MessageLife.Content(text, Fields.id(content, "id"));
    }
}
