package dev.darban.local.coinland;

import static java.util.Objects.requireNonNullElse;

import dev.darban.local.Loopback;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import io.vertx.ext.web.handler.HttpException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Serves Coinland's two reads under {@code /sandbox/api/pay/v1}, and the calls that docs/orders.md walks through. */
public final class Sandbox {
    public static final String PATH = "/sandbox";

    private static final String SESSIONS = "sessions";
    private static final String PAYMENTS = "payments";

    private final Records records;
    private final Predicate<String> isApiKey;
    private final Webhooks webhooks;

    /** Signs and posts a webhook to a source, and returns the receiver's status. */
    public interface Webhooks {
        int post(String source, byte[] body);
    }

    public Sandbox(Path file, Predicate<String> isApiKey, Webhooks webhooks) {
        this.records = new Records(file);
        this.isApiKey = isApiKey;
        this.webhooks = webhooks;
    }

    public Router router() {
        Router router = Router.router(Loopback.VERTX);
        router.route().handler(BodyHandler.create(false).setBodyLimit(64 * 1024));
        router.get("/api/pay/v1/:collection/:id").handler(context -> context.json(read(context)));
        post(router, "/sessions", this::open);
        post(router, "/sessions/:id/pay", this::pay);
        post(router, "/sessions/:id/expire", this::expire);
        router.route().failureHandler(Sandbox::explain);
        return router;
    }

    private JsonObject read(RoutingContext context) {
        String authorization = requireNonNullElse(context.request().getHeader("Authorization"), "");
        if (!isApiKey.test(authorization.replaceFirst("^Bearer ", ""))) {
            throw new HttpException(401, "wrong API key");
        }
        return find(context.pathParam("collection"), context);
    }

    private JsonObject open(RoutingContext context, JsonObject asked) {
        JsonObject session = JsonObject.of("id", asked.getString("id", newId()), "status", "open");
        for (String field : List.of("reference_id", "currency", "amount")) {
            if (asked.getValue(field) == null) {
                throw new HttpException(400, field + " is required");
            }
            session.put(field, asked.getString(field));
        }
        return records.save(SESSIONS, session.put("source", asked.getString("source", "coinland")));
    }

    private JsonObject pay(RoutingContext context, JsonObject asked) {
        JsonObject session = find(SESSIONS, context);
        JsonObject payment = records.save(
                PAYMENTS,
                JsonObject.of(
                        "id", asked.getString("payment_id", newId()),
                        "session_id", session.getString("id"),
                        "reference_id", session.getString("reference_id"),
                        "currency", asked.getString("currency", session.getString("currency")),
                        "amount", asked.getString("amount", session.getString("amount")),
                        "status", "completed"));
        session.put("status", "completed").put("payment_id", payment.getString("id"));
        announce(records.save(SESSIONS, session), "payment.completed", asked);
        return payment;
    }

    private JsonObject expire(RoutingContext context, JsonObject asked) {
        JsonObject session = find(SESSIONS, context);
        if (session.containsKey("payment_id")) {
            throw new HttpException(409, "the session has been paid");
        }
        announce(records.save(SESSIONS, session.put("status", "expired")), "session.expired", asked);
        return session;
    }

    private void announce(JsonObject session, String type, JsonObject asked) {
        if (asked.getBoolean("webhook", true)) {
            JsonObject hint = JsonObject.of("event_id", newId(), "type", type, "session_id", session.getString("id"));
            Stream.of("reference_id", "payment_id", "status")
                    .filter(session::containsKey)
                    .forEach(field -> hint.put(field, session.getValue(field)));
            int status =
                    webhooks.post(session.getString("source"), hint.toBuffer().getBytes());
            if (status != 200) {
                throw new HttpException(502, "recorded, but the receiver answered the webhook with " + status);
            }
        }
    }

    private JsonObject find(String collection, RoutingContext context) {
        return records.find(collection, context.pathParam("id"))
                .orElseThrow(() -> new HttpException(404, "no such record"));
    }

    /** A browser always names its page's origin on a POST, and no page has any business here. */
    private static void post(Router router, String path, BiFunction<RoutingContext, JsonObject, JsonObject> action) {
        router.post(path)
                .blockingHandler(
                        context -> {
                            if (context.request().getHeader("Origin") != null) {
                                throw new HttpException(403, "the sandbox takes no calls from web pages");
                            }
                            JsonObject asked = context.body().isEmpty()
                                    ? JsonObject.of()
                                    : context.body().asJsonObject();
                            context.json(action.apply(context, asked));
                        },
                        false);
    }

    private static void explain(RoutingContext context) {
        Throwable failure = context.failure();
        String message = "the request failed";
        int status = context.statusCode();
        if (failure instanceof HttpException http) {
            message = http.getPayload();
        } else if (failure instanceof DecodeException || failure instanceof ClassCastException) {
            status = 400;
            message = "the body must be a JSON object, and its webhook true or false";
        }
        context.response().setStatusCode(status);
        context.json(JsonObject.of("error", message));
    }

    private static String newId() {
        return UUID.randomUUID().toString();
    }
}
