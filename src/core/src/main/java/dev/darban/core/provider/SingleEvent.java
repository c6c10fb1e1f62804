package dev.darban.core.provider;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.http.Headers;
import dev.darban.core.signature.Scheme;
import dev.darban.core.text.Ids;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** A provider whose every delivery is one event, of the type {@code <provider>.<the provider's own type>}. */
abstract class SingleEvent implements Provider {
    private static final String ID = "id";
    private static final String TYPE = "type";

    private final String name;
    private final Scheme scheme;
    private final Locator id;
    private final Locator type;
    private final String sampleType;

    SingleEvent(String name, Scheme scheme, Locator id, Locator type, String sampleType) {
        this.name = name;
        this.scheme = scheme;
        this.id = id;
        this.type = type;
        this.sampleType = sampleType;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Scheme scheme() {
        return scheme;
    }

    /** Without an id, equal bodies may be two facts. A nonce keeps them apart, since a duplicate beats a loss. */
    @Override
    public Map<String, String> notes(Headers headers) {
        Map<String, String> notes = new HashMap<>();
        id.note(ID, headers, notes);
        type.note(TYPE, headers, notes);
        contextHeaders().forEach((field, header) -> Locator.inHeader(header).note(field, headers, notes));
        if (!notes.containsKey(ID)) {
            notes.put("nonce", Ids.random());
        }
        return notes;
    }

    @Override
    public List<Fact> split(Delivery delivery) throws UnreadableException {
        JsonNode body = delivery.jsonOrForm();
        Optional<String> ownId = Locator.find(ID, delivery, body);
        String ownType = Locator.find(TYPE, delivery, body).orElseGet(() -> untyped(body));
        ObjectNode context = Json.object();
        delivery.note(ID).ifPresent(value -> context.put("delivery_id", value));
        new TreeSet<>(contextHeaders().keySet())
                .forEach(field -> delivery.note(field).ifPresent(value -> context.put(field, value)));
        return List.of(new Fact(
                List.of(ownId.orElse(delivery.id()), ownType),
                name + "." + Fact.typePart(ownType),
                body,
                context,
                ownId.stream().toList(),
                new Fact.Handling.Deliver()));
    }

    @Override
    public JsonNode sample(String sampleId, Instant now) {
        ObjectNode body = sampleBody(now);
        id.addTo(body, sampleId);
        type.addTo(body, sampleType);
        return body;
    }

    @Override
    public Map<String, String> sampleHeaders(String sampleId) {
        Map<String, String> headers = new HashMap<>();
        id.addTo(headers, sampleId);
        type.addTo(headers, sampleType);
        return headers;
    }

    /** Without its id and type, which are added where this provider puts them. */
    abstract ObjectNode sampleBody(Instant now);

    /** The headers that an event's context carries, by their field there. */
    Map<String, String> contextHeaders() {
        return Map.of();
    }

    /** The type of a body that names none. */
    String untyped(JsonNode body) {
        return "event";
    }
}
