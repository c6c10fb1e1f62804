package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.provider.Fact;
import dev.darban.core.subject.SubjectUpdate;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** One item of Messenger or Instagram messaging, which share a format. */
final class Messaging {
    private static final List<String> ENVELOPE = List.of("sender", "recipient", "timestamp");
    private static final List<String> KINDS =
            List.of("message", "message_edit", "reaction", "delivery", "read", "postback");

    /** A receipt that names more messages is still delivered whole, but changes the state of only this many. */
    private static final int MAX_RECEIPT_SUBJECTS = 250;

    private final ItemContext where;
    private final String channel;
    private final JsonNode item;
    private final boolean inbound;

    private final String sender;
    private final long at;

    private Messaging(ItemContext entry, String channel, JsonNode item) {
        ItemContext product = entry.inMessaging();
        this.channel = channel;
        this.item = item;
        sender = Fields.id(item.path("sender"), "id", "user_ref");
        inbound = !item.at("/message/is_echo").asBoolean() && (sender.isEmpty() || !sender.equals(entry.account()));
        // Someone who came through a website's plugin is first known by a reference alone.
        where = Person.inMessaging(product, item.path(inbound ? "sender" : "recipient"))
                .with("user_ref", Fields.id(item.path("optin"), "user_ref"))
                .with("user_ref", Fields.id(item.path("prior_message"), "identifier"))
                .describe(product, "", inbound);
        at = Fields.millis(item.path("timestamp"));
    }

    static Fact fact(ItemContext entry, String channel, JsonNode item) {
        return new Messaging(entry, channel, item).fact();
    }

    static boolean isItem(JsonNode node) {
        return node.path("sender").isObject() && node.path("recipient").isObject();
    }

    /** One step of a Messenger call. A step such as a media update can come many times in one call. */
    static Fact call(ItemContext entry, JsonNode call) {
        ItemContext where = entry.inMessaging();
        String id = Fields.id(call, "id");
        String from = Fields.id(call, "from");
        boolean inbound = !from.isEmpty() && !from.equals(where.account());
        ObjectNode side = Json.object().put("id", inbound ? from : Fields.id(call, "recipient_id", "to"));
        ItemContext described = Fields.id(side, "id").isEmpty()
                ? where
                : Person.inMessaging(where, side).describe(where, "", inbound);
        return id.isEmpty()
                ? described.unknown(call)
                : described.fact("call", call, List.of("call", id, Json.canonical(call)), List.of(id), List.of());
    }

    private Fact fact() {
        String kind = KINDS.stream()
                .filter(name -> item.path(name).isObject())
                .findFirst()
                .orElse("");
        JsonNode body = item.path(kind);
        String mid = Fields.id(body, "mid");
        return switch (kind) {
            case "delivery" -> receipt("delivery", "delivered", body);
            case "read" -> receipt("read", "read", body);
            case "postback" ->
                mid.isEmpty()
                        ? byContent(kind)
                        : fact(kind, mid, List.of(mid), List.of()).distinctBy(Essence.WHOLE);
            case "message" ->
                mid.isEmpty() ? byContent("unknown") : message(mid, body).distinctBy(Essence.CONTENT);
            case "message_edit" ->
                mid.isEmpty() ? byContent("unknown") : edit(mid, body).distinctBy(Essence.CONTENT);
            case "reaction" -> mid.isEmpty() ? byContent("unknown") : reaction(mid, body);
            default -> byContent(otherKind());
        };
    }

    private Fact message(String mid, JsonNode message) {
        if (message.path("is_deleted").asBoolean()) {
            return fact("delete", mid, List.of(mid), List.of(MessageLife.deleted(mid)));
        }
        String text = Fields.text(message.path("text"));
        String attached = Fields.id(message.at("/attachments/0"), "type");
        String type = attached.isEmpty() ? (text == null ? "unsupported" : "text") : attached;
        String mediaId = Fields.id(
                message.at("/attachments/0/payload"),
                "attachment_id",
                "sticker_id",
                "reel_video_id",
                "ig_post_media_id");
        return fact(
                inbound ? "message" : "echo",
                mid,
                List.of(mid),
                List.of(MessageLife.sent(mid, type, new MessageLife.Content(text, mediaId), inbound, at)));
    }

    /** Instagram also reports an edit number 0 with no text, which is no edit. */
    private Fact edit(String mid, JsonNode edit) {
        String number = Fields.id(edit, "num_edit");
        String text = Fields.text(edit.path("text"));
        SubjectUpdate update = text == null || number.equals("0")
                ? MessageLife.mentioned(mid)
                : MessageLife.edited(
                        mid,
                        new MessageLife.Content(text, ""),
                        number.isEmpty() ? at : edit.path("num_edit").asLong(0));
        return fact("edit", mid, List.of(mid, number.isEmpty() ? Json.canonical(item) : number), List.of(update));
    }

    private Fact reaction(String mid, JsonNode reaction) {
        String action = Fields.id(reaction, "action");
        String emoji = Fields.id(reaction, "emoji", "reaction");
        SubjectUpdate update = MessageLife.reacted(mid, where, action.equals("unreact") ? null : emoji, at);
        return fact("reaction", mid, List.of(sender, mid, action, emoji, time()), List.of(update));
    }

    /** A receipt names messages, or only a time up to which the whole conversation is covered. */
    private Fact receipt(String kind, String status, JsonNode receipt) {
        List<String> mids = Stream.concat(Fields.items(receipt.path("mids")).stream(), Stream.of(receipt.path("mid")))
                .flatMap(mid -> Json.scalar(mid).stream())
                .distinct()
                .sorted()
                .toList();
        long watermark = Fields.millis(receipt.path("watermark"));
        String conversation = where.context().at("/conversation/key").asText();
        if (mids.isEmpty() && watermark == 0) {
            return byContent(kind);
        }
        List<SubjectUpdate> updates = mids.isEmpty() && !conversation.isEmpty()
                ? List.of(SubjectUpdate.of(
                        conversation,
                        status + "_until",
                        Instant.ofEpochMilli(watermark).toString(),
                        watermark))
                : mids.stream()
                        .limit(MAX_RECEIPT_SUBJECTS)
                        .map(mid -> MessageLife.reached(mid, status, List.of(), MissingNode.getInstance()))
                        .toList();
        List<String> identity = Stream.concat(Stream.of(sender, Long.toString(watermark)), mids.stream())
                .toList();
        return fact(kind, mids.stream().findFirst().orElse(""), identity, updates);
    }

    /** Such as {@code referral} or {@code optin}: named after the item's one field beside its envelope. */
    private String otherKind() {
        ObjectNode rest = Fields.without(item, ENVELOPE);
        String name = rest.size() == 1 ? ItemContext.word(rest.fieldNames().next()) : "";
        return name.isEmpty() || KINDS.contains(name) || Changes.RESERVED.contains(name) ? "unknown" : name;
    }

    private Fact byContent(String kind) {
        return fact(kind, "", List.of(Json.canonical(item), time()), List.of());
    }

    private String time() {
        return at == 0 ? "sent " + where.sentAt() : Long.toString(at);
    }

    /** On standby another app holds the conversation, so those items have types that nobody answers by mistake. */
    private Fact fact(String kind, String mid, List<String> identity, List<SubjectUpdate> updates) {
        return where.fact(
                channel.equals("standby") ? "standby_" + kind : kind,
                item,
                Stream.concat(Stream.of(channel, kind), identity.stream()).toList(),
                List.of(mid),
                updates);
    }
}
