package dev.darban.core.order;

import dev.darban.core.http.Response;
import dev.darban.core.settings.Secret;
import dev.darban.core.text.Json;
import java.time.InstantSource;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers the customer's browser with an order's status and nothing else, and has the worker ask Coinland. */
public record StatusRoute(OrderBook book, CheckScheduler checks, InstantSource clock) {
    private static final String PATH = "/order-status/";
    private static final Pattern HASH_AND_TOKEN = Pattern.compile("([0-9a-f]{32})([0-9a-f]{32})");

    static String pathOf(Order order) {
        return PATH + OrderBook.hash(order.source(), order.reference()) + order.token;
    }

    public Response get(String token) {
        return forAnyOrigin(find(token).map(this::status).orElseGet(() -> Response.error(404, "no such order")));
    }

    public Response options() {
        return forAnyOrigin(Response.empty(204)
                .with("Access-Control-Allow-Methods", "GET")
                .with("Access-Control-Allow-Headers", "*"));
    }

    public Response otherMethod() {
        return forAnyOrigin(Response.wrongMethod("GET, OPTIONS"));
    }

    private static Response forAnyOrigin(Response response) {
        return response.with("Access-Control-Allow-Origin", "*").with("Cache-Control", "no-store");
    }

    private Optional<Order> find(String token) {
        Matcher parts = HASH_AND_TOKEN.matcher(token);
        return parts.matches()
                ? book.withHash(parts.group(1)).filter(order -> new Secret(order.token).matches(parts.group(2)))
                : Optional.empty();
    }

    private Response status(Order order) {
        if (order.isWorthChecking() && !clock.instant().isBefore(order.nextCheck)) {
            checks.request(order);
        }
        return Response.json(200, Json.object().put("status", order.status().label()));
    }
}
