package dev.darban.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.text.Json;
import dev.darban.local.Loopback;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** The user's application at {@code /events}, and Coinland's API. */
public final class World implements AutoCloseable {
    public final Queue<Arrival> arrivals = new ConcurrentLinkedQueue<>();
    /** The application's status for an event. It keeps the event only on a 2xx, or on a 504, which stands for a lost answer. */
    public volatile ToIntFunction<JsonNode> status = event -> 204;

    public volatile long delayMillis;

    /** Sent with a 429, unless it is zero. */
    public volatile int retryAfterSeconds;

    private final Map<String, JsonObject> coinland = new ConcurrentHashMap<>();
    private final HttpServer server =
            Loopback.serve(0, request -> request.body().onSuccess(body -> answer(request, body)));

    public record Arrival(Map<String, List<String>> headers, String body, long nanos) {
        public JsonNode event() {
            return Json.readTrusted(body);
        }
    }

    public String url() {
        return Loopback.url(server.actualPort());
    }

    public List<JsonNode> events() {
        return arrivals.stream().map(Arrival::event).toList();
    }

    /** Has Coinland hold a session and a payment of 25 USDT, both with the reference as their id. */
    public void pay(String reference) {
        coinland.put(
                "/api/pay/v1/sessions/" + reference, JsonObject.of("status", "completed", "payment_id", reference));
        coinland.put(
                "/api/pay/v1/payments/" + reference,
                JsonObject.of("reference_id", reference, "currency", "USDT", "amount", "25"));
    }

    /** Has Coinland hold an unpaid session with the reference as its id. */
    public void open(String reference) {
        coinland.put("/api/pay/v1/sessions/" + reference, JsonObject.of("status", "open"));
    }

    private void answer(HttpServerRequest request, Buffer body) {
        if (!request.path().equals("/events")) {
            JsonObject record = coinland.get(request.path());
            request.response().setStatusCode(record == null ? 404 : 200).end(String.valueOf(record));
            return;
        }
        Arrival arrival = new Arrival(
                request.headers().names().stream()
                        .filter(name -> name.startsWith("webhook-"))
                        .collect(Collectors.toMap(name -> name, request.headers()::getAll)),
                body.toString(UTF_8),
                System.nanoTime());
        int answer = status.applyAsInt(arrival.event());
        if (answer / 100 == 2 || answer == 504) {
            arrivals.add(arrival);
        }
        if (answer == 429 && retryAfterSeconds > 0) {
            request.response().putHeader("Retry-After", Integer.toString(retryAfterSeconds));
        }
        Runnable respond = () -> request.response()
                .setStatusCode(answer)
                .end(answer == 204 ? "" : "<b>the database is down</b>\u001b[2J");
        if (delayMillis == 0) {
            respond.run();
        } else {
            Loopback.VERTX.setTimer(delayMillis, timer -> respond.run());
        }
    }

    @Override
    public void close() {
        Loopback.stop(server);
    }
}
