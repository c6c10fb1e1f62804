package dev.darban.cli.orders;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.cli.Moments;
import dev.darban.cli.Terminal;
import dev.darban.core.order.Order;
import dev.darban.core.order.OrderDesk;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An order for people and for scripts. */
record OrderRows(String origin) {
    /** What {@code GET /orders/…} gives, with the order's check where it has one that has not simply finished. */
    ObjectNode json(OrderDesk.Entry entry) {
        ObjectNode json = entry.order().describe(origin);
        entry.attention().forEach(json.putArray("attention")::add);
        entry.check()
                .filter(check -> !check.reason().isEmpty())
                .ifPresent(check -> json.putObject("check")
                        .put("id", check.id())
                        .put("state", check.state().label())
                        .put("reason", check.reason()));
        return json;
    }

    String line(OrderDesk.Entry entry) {
        Order order = entry.order();
        return "%s  %-10s  %-12s  %-18s  %s  %s"
                .formatted(
                        Moments.show(order.openedAt()),
                        order.source(),
                        order.status().label(),
                        price(order.describe()),
                        order.reference(),
                        entry.attention().isEmpty() ? "" : entry.attention())
                .strip();
    }

    String details(OrderDesk.Entry entry) {
        JsonNode json = json(entry);
        List<String> lines = new ArrayList<>();
        BiConsumer<String, String> row = (name, value) -> lines.add("%-10s %s".formatted(name, Terminal.safe(value)));
        row.accept("order", entry.order().reference());
        row.accept("source", entry.order().source());
        row.accept("status", entry.order().status().label());
        row.accept("total", price(json));
        row.accept("opened", Moments.show(entry.order().openedAt()));
        entry.attention().forEach(kind -> row.accept("attention", kind));
        json.path("session_ids").forEach(id -> row.accept("session", id.asText()));
        json.path("payments")
                .forEach(payment -> row.accept("payment", fields(payment, "id", "amount", "currency", "outcome")));
        if (json.has("check")) {
            row.accept("check", fields(json.path("check"), "id", "state", "reason"));
        }
        json.path("decisions")
                .forEach(decision -> row.accept("decision", fields(decision, "at", "decision", "by", "reason")));
        return String.join("\n", lines);
    }

    private static String price(JsonNode order) {
        return order.has("total")
                ? order.path("total").asText() + " " + order.path("currency").asText()
                : "not registered";
    }

    private static String fields(JsonNode object, String... names) {
        return Stream.of(names)
                .map(name -> object.path(name).asText(""))
                .collect(Collectors.joining("  "))
                .strip();
    }
}
