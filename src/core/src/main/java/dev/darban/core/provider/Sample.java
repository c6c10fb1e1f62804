package dev.darban.core.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.http.Body;
import dev.darban.core.signature.Message;
import dev.darban.core.text.Json;
import java.util.HashMap;
import java.util.Map;

/** A request such as a provider sends, in which {@code {id}} stands for the id. */
record Sample(Map<String, String> headers, String body) {
    private static final String ID = "{id}";

    /** The least that has an id and a type where the layout looks for them. */
    static Sample of(Layout layout) {
        Map<String, String> headers = new HashMap<>();
        ObjectNode body = Json.object().put("text", "A sample from darban send");
        Map.of(layout.id(), ID, layout.type(), "sample")
                .forEach((locator, value) -> locator.usualPlaces().forEach(place -> {
                    if (Locator.isHeader(place)) {
                        headers.put(Message.nameOf(place), value);
                    } else if (place.startsWith("/")) {
                        Body.put(body, place, Json.tree(value));
                    }
                }));
        return new Sample(headers, Json.text(body));
    }

    Map<String, String> headers(String id) {
        Map<String, String> filled = new HashMap<>(headers);
        filled.replaceAll((name, value) -> value.replace(ID, id));
        return filled;
    }

    byte[] body(String id) {
        return body.replace(ID, id).getBytes(UTF_8);
    }
}
