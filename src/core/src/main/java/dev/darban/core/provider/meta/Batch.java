package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.provider.Fact;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.util.List;
import java.util.Optional;

/** Walks a Meta delivery and classifies each item by itself. What has no known shape still becomes a fact. */
final class Batch {
    private static final List<String> CHANNELS = List.of("messaging", "standby");
    private static final List<String> ENTRY_FIELDS =
            List.of("id", "uid", "time", "changes", "changed_fields", "messaging", "standby");

    private final Facts facts;

    private Batch(Facts facts) {
        this.facts = facts;
    }

    static List<Fact> split(String deliveryId, JsonNode body) throws UnreadableException {
        Batch batch = new Batch(new Facts(deliveryId));
        for (JsonNode notification : body.isEmpty() ? List.of(body) : Fields.items(body)) {
            batch.notification(notification);
        }
        return batch.facts.all();
    }

    private void notification(JsonNode body) throws UnreadableException {
        ItemContext where = ItemContext.of(body);
        int before = facts.count();
        for (JsonNode entry : Fields.items(body.path("entry"))) {
            entry(where.inEntry(entry), entry);
        }
        facts.addRest(where, body, List.of("object", "entry"), before);
    }

    private void entry(ItemContext where, JsonNode entry) throws UnreadableException {
        int before = facts.count();
        for (String channel : CHANNELS) {
            for (JsonNode item : Fields.items(entry.path(channel))) {
                facts.add(Messaging.fact(where, channel, item));
            }
        }
        for (JsonNode change : Fields.items(entry.path("changes"))) {
            change(where.noting("field", change.path("field")), change);
        }
        for (JsonNode field : Fields.items(entry.path("changed_fields"))) {
            facts.add(where.noting("field", field).anonymous("changed_field", field));
        }
        Optional<Fact> rest = facts.rest(where, entry, ENTRY_FIELDS, before);
        if (rest.isPresent()) {
            facts.addSplit(rest.get(), () -> restOfEntry(where, Fields.without(entry, ENTRY_FIELDS)));
        }
    }

    /** Instagram Login puts a change on the entry itself, and Messenger its calls and call permissions. */
    private void restOfEntry(ItemContext where, ObjectNode rest) throws UnreadableException {
        if (!Fields.id(rest, "field").isEmpty()) {
            change(where.noting("field", rest.path("field")), rest);
        } else if (Messaging.isItem(rest)) {
            facts.add(Messaging.fact(
                    where.account().isEmpty() ? where.inEntry(rest.path("recipient")) : where, "messaging", rest));
        } else {
            int before = facts.count();
            for (JsonNode call : Fields.items(rest.path("calls"))) {
                facts.add(Messaging.call(where, call));
            }
            facts.addLeftovers(where, rest, List.of("calls"), before);
        }
    }

    private void change(ItemContext where, JsonNode change) throws UnreadableException {
        JsonNode value = change.path("value");
        int before = facts.count();
        boolean whatsApp = where.product().equals("whatsapp");
        if (whatsApp && WhatsApp.holdsItems(value)) {
            new WhatsApp(where, value, facts).split();
        } else if (Messaging.isItem(value) || !where.field().isEmpty()) {
            Fact whole = Messaging.isItem(value)
                    ? Messaging.fact(where, "messaging", value)
                    : Changes.fact(where, value.isMissingNode() ? Json.object() : value);
            if (whatsApp) {
                facts.addSplit(whole, new WhatsAppUpdates(where.atNumber(value.path("metadata")), value, facts));
            } else {
                facts.add(whole);
            }
        }
        facts.addRest(where, change, List.of("field", "value"), before);
    }
}
