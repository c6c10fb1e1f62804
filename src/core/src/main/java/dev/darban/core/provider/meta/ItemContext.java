package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.darban.core.provider.Fact;
import dev.darban.core.subject.SubjectUpdate;
import dev.darban.core.text.Json;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where in a delivery an item stands.
 *
 * @param scope the object, the entry's id and the phone number's id, within which items have their identities
 * @param sentAt the entry's time, which is when the notification was sent
 */
record ItemContext(String product, List<String> scope, String sentAt, ObjectNode context) {

    static ItemContext of(JsonNode body) {
        String object = Fields.id(body, "object");
        String product =
                switch (object) {
                    case "whatsapp_business_account" -> "whatsapp";
                    case "" -> "unknown";
                    default -> word(object);
                };
        return new ItemContext(product, List.of(object, "", ""), "", Json.object())
                .noting("object", body.path("object"));
    }

    /** One segment of a type. */
    static String word(String text) {
        return Fact.typePart(text).replace('.', '_');
    }

    ItemContext inEntry(JsonNode entry) {
        String id = Fields.id(entry, "id");
        return new ItemContext(product, List.of(scope.get(0), id, ""), Fields.id(entry, "time"), context)
                .noting("entry_id", id.isEmpty() ? MissingNode.getInstance() : TextNode.valueOf(id))
                .noting("entry_time", entry.path("time"));
    }

    ItemContext atNumber(JsonNode metadata) {
        List<String> number = List.of(scope.get(0), scope.get(1), Fields.id(metadata, "phone_number_id"));
        return new ItemContext(product, number, sentAt, context).noting("metadata", metadata);
    }

    /** A page's conversations are Messenger's. */
    ItemContext inMessaging() {
        return product.equals("page") ? new ItemContext("messenger", scope, sentAt, context) : this;
    }

    ItemContext noting(String name, JsonNode value) {
        return value.isMissingNode()
                ? this
                : new ItemContext(
                        product,
                        scope,
                        sentAt,
                        Fields.without(context, List.of()).set(name, value));
    }

    /** The business's side of a conversation: its phone number, page or Instagram account. */
    String account() {
        return scope.get(2).isEmpty() ? scope.get(1) : scope.get(2);
    }

    Fact fact(String kind, JsonNode data, List<String> identity, List<String> aliases, List<SubjectUpdate> updates) {
        return new Fact(
                Stream.concat(scope.stream(), identity.stream()).toList(),
                "meta." + product + "." + kind,
                data,
                context,
                aliases.stream().filter(alias -> !alias.isEmpty()).toList(),
                updates.isEmpty() ? new Fact.Handling.Deliver() : new Fact.Handling.Merge(updates));
    }

    /** An item with no id and no time of its own may happen again word for word, so the entry's time tells them apart. */
    Fact anonymous(String kind, JsonNode data, String... more) {
        boolean dated = !Fields.id(data, "timestamp").isEmpty();
        Stream<String> identity = Stream.of(kind, field(), Json.canonical(data), dated ? "" : sentAt);
        return fact(kind, data, Stream.concat(identity, Stream.of(more)).toList(), List.of(), List.of());
    }

    Fact unknown(JsonNode data) {
        return anonymous("unknown", data);
    }

    String field() {
        return Fields.id(context, "field");
    }
}
