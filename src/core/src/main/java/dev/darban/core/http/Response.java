package dev.darban.core.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.text.Json;
import java.util.HashMap;
import java.util.Map;

public record Response(int status, Map<String, String> headers, String body) {
    public static final String CORRELATION_ID = "X-Correlation-Id";

    public static Response empty(int status) {
        return new Response(status, Map.of(), "");
    }

    /** Plain text that no browser will take for a page. */
    public static Response text(int status, String text) {
        return typed(status, "text/plain; charset=utf-8", text);
    }

    public static Response json(int status, JsonNode json) {
        return typed(status, "application/json", Json.text(json));
    }

    public static Response error(int status, String message) {
        return json(status, Json.object().put("error", message));
    }

    public static Response wrongMethod(String allowed) {
        return error(405, "use " + allowed).with("Allow", allowed);
    }

    /** A fault of ours. Never a 4xx, which Flux would not retry. Zendesk retries only if told to, within a minute. */
    public static Response unavailable() {
        return error(503, "not accepted; send it again later").with("Retry-After", "55");
    }

    public Response with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Response(status, more, body);
    }

    private static Response typed(int status, String contentType, String body) {
        return new Response(status, Map.of("Content-Type", contentType, "X-Content-Type-Options", "nosniff"), body);
    }
}
