package dev.darban.local.lambda;

import static java.util.Objects.requireNonNullElse;

import dev.darban.local.Loopback;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import java.util.Base64;

/** Stands in for API Gateway: turns each request into an invocation, within AWS's size limits. */
public record Gateway(LocalFunction function) implements Handler<HttpServerRequest> {
    private static final int MAX_REQUEST = 10 * 1024 * 1024;
    private static final int MAX_EVENT = 6 * 1024 * 1024;

    @Override
    public void handle(HttpServerRequest request) {
        Buffer body = Buffer.buffer();
        request.handler(chunk -> {
            if (body.length() <= MAX_REQUEST) {
                body.appendBuffer(chunk);
            }
        });
        request.endHandler(end -> Loopback.VERTX
                .executeBlocking(() -> invoke(request, body), false)
                .otherwise(failure(500, "Internal Server Error"))
                .onSuccess(answer -> respond(request.response(), answer)));
    }

    private JsonObject invoke(HttpServerRequest request, Buffer body) throws InterruptedException {
        Buffer event = GatewayEvent.of(request.method().name(), request.uri(), request.headers(), body.getBytes())
                .toBuffer();
        if (event.length() > MAX_EVENT) {
            return failure(413, "Request Entity Too Large");
        }
        return function.invoke(event).map(Buffer::toJsonObject).orElseThrow();
    }

    private static void respond(HttpServerResponse response, JsonObject answer) {
        answer.getJsonObject("headers", JsonObject.of())
                .forEach(header ->
                        response.putHeader(header.getKey(), header.getValue().toString()));
        String body = requireNonNullElse(answer.getString("body"), "");
        response.setStatusCode(answer.getInteger("statusCode"))
                .end(
                        answer.getBoolean("isBase64Encoded", false)
                                ? Buffer.buffer(Base64.getDecoder().decode(body))
                                : Buffer.buffer(body));
    }

    private static JsonObject failure(int status, String message) {
        return JsonObject.of(
                "statusCode", status, "body", JsonObject.of("message", message).encode());
    }
}
