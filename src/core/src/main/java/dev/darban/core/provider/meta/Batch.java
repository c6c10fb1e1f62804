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
        Place place = Place.of(body);
        int before = facts.count();
        for (JsonNode entry : Fields.items(body.path("entry"))) {
            entry(place.inEntry(entry), entry);
        }
        facts.addRest(place, body, List.of("object", "entry"), before);
    }

    private void entry(Place place, JsonNode entry) throws UnreadableException {
        int before = facts.count();
        for (String channel : CHANNELS) {
            for (JsonNode item : Fields.items(entry.path(channel))) {
                facts.add(Messaging.fact(place, channel, item));
            }
        }
        for (JsonNode change : Fields.items(entry.path("changes"))) {
            change(place.noting("field", change.path("field")), change);
        }
        for (JsonNode field : Fields.items(entry.path("changed_fields"))) {
            facts.add(place.noting("field", field).anonymous("changed_field", field));
        }
        facts.addRest(place, entry, ENTRY_FIELDS, before);
    }

    private void change(Place place, JsonNode change) throws UnreadableException {
        JsonNode value = change.path("value");
        int before = facts.count();
        if (place.product().equals("whatsapp") && WhatsApp.holdsItems(value)) {
            new WhatsApp(place, value, facts).split();
        } else if (value.path("sender").isObject() && value.path("recipient").isObject()) {
            facts.add(Messaging.fact(place, "messaging", value));
        } else if (!place.field().isEmpty()) {
            facts.add(Changes.fact(place, value.isMissingNode() ? Json.object() : value));
        }
        facts.addRest(place, change, List.of("field", "value"), before);
    }
}
