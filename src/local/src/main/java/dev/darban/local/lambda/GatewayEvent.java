package dev.darban.local.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.local.Loopback;
import io.vertx.core.json.JsonObject;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** Builds the events of an HTTP API, payload format 2.0. */
public final class GatewayEvent {
    private static final Pattern TEXT_TYPE = Pattern.compile("(?i)(text/|application/(json|xml|javascript)).*");

    private GatewayEvent() {}

    /** As API Gateway does, lower-cases header names, joins repeats with commas, and encodes what is not text. */
    public static JsonObject of(String method, String uri, Iterable<Map.Entry<String, String>> headers, byte[] body) {
        Map<String, Object> joined = new LinkedHashMap<>();
        headers.forEach(header -> joined.merge(
                header.getKey().toLowerCase(Locale.ROOT), header.getValue(), (first, next) -> first + "," + next));
        String[] target = uri.split("\\?", 2);
        String text = new String(body, UTF_8);
        boolean isText =
                TEXT_TYPE.matcher(String.valueOf(joined.get("content-type"))).matches()
                        && Arrays.equals(text.getBytes(UTF_8), body);
        JsonObject event = JsonObject.of(
                "version",
                "2.0",
                "routeKey",
                "$default",
                "rawPath",
                target[0],
                "rawQueryString",
                target.length == 2 ? target[1] : "",
                "headers",
                new JsonObject(joined),
                "requestContext",
                JsonObject.of(
                        "stage", "$default",
                        "domainName", joined.getOrDefault("host", Loopback.HOST),
                        "requestId", UUID.randomUUID().toString(),
                        "timeEpoch", System.currentTimeMillis(),
                        "http", JsonObject.of("method", method, "path", target[0], "sourceIp", Loopback.HOST)),
                "isBase64Encoded",
                !isText && body.length > 0);
        return body.length == 0
                ? event
                : event.put("body", isText ? text : Base64.getEncoder().encodeToString(body));
    }
}
