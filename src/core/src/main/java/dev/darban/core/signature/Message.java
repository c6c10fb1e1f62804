package dev.darban.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.concurrent.Lazy;
import dev.darban.core.http.Body;
import dev.darban.core.http.Form;
import dev.darban.core.http.Headers;
import dev.darban.core.text.Json;
import dev.darban.core.text.Template;
import dev.darban.core.text.UnreadableException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A request as a scheme sees it. A place in it is written {@code header:Name}, {@code query:name} or as a JSON pointer.
 * The body is parsed only if a pointer is used.
 */
public final class Message {
    public static final String HEADER = "header:";
    public static final String QUERY = "query:";

    /** A regular expression for a header, which may go by several names. */
    public static final String HEADER_PLACE = HEADER + "[\\w.-]+(, ?[\\w.-]+)*";

    public static final String PLACE = HEADER_PLACE + "|" + QUERY + "[\\w.-]+|/.+";

    /** Anybody can send a body, and its tree takes up to 30 times its size. */
    private static final int MAX_PARSED_BYTES = 2 * 1024 * 1024;

    private final String url;
    private final Headers headers;
    private final byte[] body;
    private final Supplier<JsonNode> json;

    /** @param url as the sender called it, with its query */
    public Message(String url, Headers headers, byte[] body) {
        this(url, headers, body, Lazy.of(() -> parse(body)));
    }

    private Message(String url, Headers headers, byte[] body, Supplier<JsonNode> json) {
        this.url = url;
        this.headers = headers;
        this.body = body;
        this.json = json;
    }

    public String url() {
        return url;
    }

    public Headers headers() {
        return headers;
    }

    public byte[] body() {
        return body;
    }

    /** Still percent-encoded. */
    public String query() {
        return url.contains("?") ? url.substring(url.indexOf('?') + 1) : "";
    }

    public Optional<String> value(String place) {
        if (place.startsWith(HEADER)) {
            return header(headers, place);
        }
        return place.startsWith(QUERY) ? parameter(place.substring(QUERY.length())) : Template.valueIn(json(), place);
    }

    public static Optional<String> header(Headers headers, String place) {
        for (String name : place.substring(HEADER.length()).split(",", -1)) {
            Optional<String> value = headers.get(name.strip());
            if (value.isPresent()) {
                return value;
            }
        }
        return Optional.empty();
    }

    /** A header's first name, a parameter's name, or a pointer. */
    public static String nameOf(String place) {
        return place.startsWith("/") ? place : place.replaceAll("^\\w+:|,.*", "");
    }

    /** A missing node if the body cannot be read. */
    JsonNode json() {
        return json.get();
    }

    /** The same request, with pointers that start at one of its items. */
    Message at(JsonNode item) {
        return new Message(url, headers, body, () -> item);
    }

    Message withBody(byte[] other) {
        return new Message(url, headers, other);
    }

    Message withUrl(String other) {
        return new Message(other, headers, body, json);
    }

    /** A value in the body is set in this message's own tree, and the body is written again from that. */
    Message with(String place, JsonNode value) {
        if (place.startsWith(HEADER)) {
            return new Message(url, headers.with(nameOf(place), value.asText()), body, json);
        }
        if (place.startsWith(QUERY)) {
            return withUrl(url + (url.contains("?") ? "&" : "?") + nameOf(place) + "="
                    + URLEncoder.encode(value.asText(), UTF_8));
        }
        if (json() instanceof ObjectNode object) {
            Body.put(object, place, value);
        }
        return new Message(url, headers, Json.bytes(json()), json);
    }

    private Optional<String> parameter(String name) {
        try {
            return Form.parse(query()).getOrDefault(name, List.of()).stream()
                    .findFirst()
                    .filter(value -> !value.isEmpty());
        } catch (IllegalArgumentException brokenEscape) {
            return Optional.empty();
        }
    }

    private static JsonNode parse(byte[] body) {
        try {
            return body.length > MAX_PARSED_BYTES ? MissingNode.getInstance() : Body.read(body);
        } catch (UnreadableException e) {
            return MissingNode.getInstance();
        }
    }
}
