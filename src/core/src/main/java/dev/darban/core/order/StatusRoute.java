package dev.darban.core.order;

import dev.darban.core.http.Request;
import dev.darban.core.http.Response;
import dev.darban.core.settings.Secret;
import dev.darban.core.text.Json;
import java.time.InstantSource;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers the customer's browser with an order's status and nothing else, and has the worker ask Coinland. */
public record StatusRoute(OrderBook book, CheckScheduler checks, InstantSource clock) {
    public static final String PATH = "/order-status/";
    private static final Pattern HASH_AND_TOKEN = Pattern.compile(PATH + "([0-9a-f]{32})([0-9a-f]{32})");

    static String pathOf(Order order) {
        return PATH + OrderBook.hash(order.source(), order.reference()) + order.token;
    }

    public Response answer(Request request) {
        Response response =
                switch (request.method()) {
                    case "GET" ->
                        find(request.path()).map(this::status).orElseGet(() -> Response.error(404, "no such order"));
                    case "OPTIONS" ->
                        Response.empty(204)
                                .with("Access-Control-Allow-Methods", "GET")
                                .with("Access-Control-Allow-Headers", "*");
                    default -> Response.wrongMethod("GET, OPTIONS");
                };
        return response.with("Access-Control-Allow-Origin", "*").with("Cache-Control", "no-store");
    }

    private Optional<Order> find(String path) {
        Matcher parts = HASH_AND_TOKEN.matcher(path);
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
