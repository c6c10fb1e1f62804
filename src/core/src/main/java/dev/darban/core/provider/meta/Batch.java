package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.provider.Fact;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.util.List;

/** Walks a Meta delivery and classifies each item by itself. What has no known shape still becomes a fact. */
final class Batch {
    private static final List<String> CHANNELS = List.of("messaging", "standby");
    private static final List<String> ENTRY_FIELDS =
            List.of("id", "uid", "time", "changes", "changed_fields", "messaging", "standby");

    private final Facts facts = new Facts();

    private Batch() {}

    static List<Fact> split(JsonNode body) throws UnreadableException {
        Batch batch = new Batch();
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
        facts.addRest(where, entry, ENTRY_FIELDS, before);
    }

    private void change(ItemContext where, JsonNode change) throws UnreadableException {
        JsonNode value = change.path("value");
        int before = facts.count();
        if (where.product().equals("whatsapp") && WhatsApp.holdsItems(value)) {
            new WhatsApp(where, value, facts).split();
        } else if (value.path("sender").isObject() && value.path("recipient").isObject()) {
            facts.add(Messaging.fact(where, "messaging", value));
        } else if (!where.field().isEmpty()) {
            facts.add(Changes.fact(where, value.isMissingNode() ? Json.object() : value));
        }
        facts.addRest(where, change, List.of("field", "value"), before);
    }
}
