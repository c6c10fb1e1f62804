package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.darban.core.provider.Fact;
import dev.darban.core.text.UnreadableException;
import java.util.List;
import java.util.Optional;

/** Splits the value of one WhatsApp change into its messages, statuses, calls and history. */
final class WhatsApp {
    static final List<String> ENVELOPE = List.of("messaging_product", "metadata");

    private static final List<String> LISTS =
            List.of("messages", "message_echoes", "statuses", "calls", "history", "user_preferences", "errors");

    private final ItemContext where;
    private final JsonNode value;
    private final Facts facts;
    private final Contacts contacts;
    private final WhatsAppMessages messages;

    WhatsApp(ItemContext where, JsonNode value, Facts facts) {
        this(where, value, facts, "");
    }

    private WhatsApp(ItemContext where, JsonNode value, Facts facts, String prefix) {
        this.where = value.has("metadata") ? where.atNumber(value.path("metadata")) : where;
        this.value = value;
        this.facts = facts;
        int items = Fields.count(value, LISTS) - Fields.count(value, List.of("errors"));
        contacts = new Contacts(value.path("contacts"), items == 1 && !value.has("history"));
        messages = new WhatsAppMessages(prefix);
    }

    /** Another app holds the conversation, so these items have types that nobody answers by mistake. */
    static WhatsApp onStandby(ItemContext where, JsonNode standby, Facts facts) {
        return new WhatsApp(where, standby, facts, "standby_");
    }

    static boolean holdsItems(JsonNode value) {
        return Fields.count(value, LISTS) > 0;
    }

    void split() throws UnreadableException {
        int before = facts.count();
        for (String list : LISTS) {
            for (JsonNode item : Fields.items(value.path(list))) {
                add(list, item);
            }
        }
        Optional<Fact> rest = facts.rest(where, contacts.rest(value, LISTS), ENVELOPE, before);
        if (rest.isPresent()) {
            // A Flow's alert lists its errors, and is still one update.
            facts.addSplit(
                    rest.get(),
                    where.field().equals("flows")
                            ? () -> facts.add(Changes.fact(where, value))
                            : new WhatsAppUpdates(where, rest.get().data(), facts));
        }
    }

    private void add(String list, JsonNode item) throws UnreadableException {
        // The media of old messages follows their history, in the list that new messages use.
        boolean old = where.field().equals("history");
        switch (item.isObject() ? list : "") {
            case "messages" -> facts.add(messages.message(where, item, contacts.of(item, "from"), true, old));
            case "message_echoes" -> facts.add(messages.message(where, item, contacts.of(item, "to"), false, old));
            case "statuses" -> facts.add(messages.status(where, item, contacts));
            case "calls" -> facts.add(call(item));
            case "history" -> history(item);
            case "user_preferences" ->
                facts.add(contacts.in(item).describe(where, "", true).anonymous("user_preference", item));
            case "errors" -> facts.addError(where, item);
            default -> facts.add(where.noting("list", TextNode.valueOf(list)).unknown(item));
        }
    }

    private void history(JsonNode chunk) throws UnreadableException {
        ItemContext inChunk = where.noting("history", chunk.path("metadata"));
        int before = facts.count();
        for (JsonNode thread : Fields.items(chunk.path("threads"))) {
            ObjectNode about = Fields.without(thread.path("context"), List.of());
            if (Fields.id(about, "wa_id").isEmpty()) {
                about.put("wa_id", Fields.id(thread, "id"));
            }
            Person person = contacts.in(about);
            ItemContext inThread = inChunk.noting("thread", Fields.without(thread, List.of("messages")));
            int beforeThread = facts.count();
            for (JsonNode item : Fields.items(thread.path("messages"))) {
                facts.add(messages.message(inThread, item, person, isFrom(person, item), true));
            }
            if (facts.count() == beforeThread) {
                facts.add(inChunk.unknown(thread));
            }
        }
        Optional<Fact> rest = facts.rest(inChunk, chunk, List.of("metadata", "threads"), before);
        if (rest.isPresent()) {
            facts.addSplit(rest.get(), () -> historyErrors(inChunk, chunk));
        }
    }

    /** Such as the one for a business that declined to share its history. */
    private void historyErrors(ItemContext inChunk, JsonNode chunk) throws UnreadableException {
        int before = facts.count();
        for (JsonNode error : Fields.items(chunk.path("errors"))) {
            facts.addError(inChunk, error);
        }
        facts.addLeftovers(inChunk, chunk, List.of("metadata", "threads", "errors"), before);
    }

    /** A thread may know its person by user id alone, while its messages give the number too. */
    private boolean isFrom(Person person, JsonNode old) {
        String number = Fields.id(old, "from");
        boolean byUserId = !person.ids().containsKey("phone") || number.isEmpty();
        return person.keyedIds().contains(number)
                || (byUserId
                        && (number.isEmpty()
                                || !number.equals(Fields.id(value.path("metadata"), "display_phone_number")))
                        && person.keyedIds().contains(Fields.id(old, "from_user_id", "from_parent_user_id")));
    }

    private Fact call(JsonNode item) {
        boolean inbound = !Fields.id(item, "direction").equals("BUSINESS_INITIATED");
        ItemContext described = contacts.of(item, inbound ? "from" : "to").describe(where, "", inbound);
        String id = Fields.id(item, "id");
        return id.isEmpty()
                ? described.unknown(item)
                : described
                        .fact("call", item, List.of("call", id, Fields.id(item, "event")), List.of(id), List.of())
                        .distinctBy(Essence.CONTENT);
    }
}
