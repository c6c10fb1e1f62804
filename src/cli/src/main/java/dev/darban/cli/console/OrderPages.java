package dev.darban.cli.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.cli.Failure;
import dev.darban.cli.orders.Orders;
import dev.darban.core.job.JobKind;
import dev.darban.core.order.Order;
import dev.darban.core.order.OrderDesk;
import dev.darban.core.order.OrderStatus;
import dev.darban.core.search.Filter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The list of orders, and the page of each. */
public record OrderPages(Orders orders, Views views) {
    /** In the field {@code status}, beside the real ones. */
    private static final String ATTENTION = "attention";

    /** A status is not in the index, so a filter reads this many orders for each page, and no more. */
    private static final int SEARCHED = 1000;

    public record Row(OrderDesk.Entry entry) {
        public Order order() {
            return entry.order();
        }

        public JsonNode json() {
            return order().describe();
        }

        public String link() {
            return query(order().source(), order().reference());
        }
    }

    static String query(String source, String reference) {
        return new Form(new TreeMap<>(Map.of("source", source, "reference", reference))).query();
    }

    String list(Form form) {
        Map<String, Object> data = new HashMap<>(Map.of(
                "form", form,
                "statuses",
                        Stream.of(OrderStatus.values()).map(OrderStatus::label).toList(),
                "errors", Map.of()));
        try {
            data.put("page", page(form));
        } catch (Failure failure) {
            data.put("errors", Map.of("source", String.valueOf(failure.getMessage())));
        }
        return views.render("orders", data);
    }

    String one(Form form) {
        OrderDesk.Entry entry = find(form);
        Filter ownSource = new Filter(
                Set.of(),
                Optional.of(entry.order().source()),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of());
        return views.render(
                "order",
                Map.of(
                        "row", new Row(entry),
                        "checks", entry.check().stream().toList(),
                        "events",
                                orders.operator().search().find(entry.order().reference(), ownSource).stream()
                                        .filter(job -> JobKind.EVENT.owns(job.id()))
                                        .toList()));
    }

    /** Returns the query of the order's page. */
    String decide(Form form) {
        Order order = find(form).order();
        orders.decide(order, form.text("decision"), form.text("reason"));
        return query(order.source(), order.reference());
    }

    private OrderDesk.Entry find(Form form) {
        return orders.operator()
                .orders()
                .find(form.text("source"), form.verbatim("reference"))
                .orElseThrow(() -> Failure.no("There is no order " + form.verbatim("reference") + " at the source "
                        + form.text("source") + "."));
    }

    private Page<Row> page(Form form) {
        OrderDesk desk = orders.operator().orders();
        String status = form.text("status");
        List<String> sources = form.has("source") ? orders.sources(form.text("source")) : List.of();
        Predicate<Row> matches = row -> (sources.isEmpty()
                        || sources.contains(row.order().source()))
                && (status.equals(ATTENTION)
                        ? !row.entry().attention().isEmpty()
                        : status.isEmpty() || status.equals(row.order().status().label()));
        if (form.has("q") || status.equals(ATTENTION)) {
            List<OrderDesk.Entry> all =
                    form.has("q") ? orders.find(form.text("source"), form.text("q")) : desk.needingAttention();
            return Page.of(all.stream().map(Row::new).filter(matches), OrderPages::position, form);
        }
        Instant until = Cursor.in(form).map(Cursor::time).orElse(Instant.now().plus(Duration.ofDays(1)));
        List<Row> read = new ArrayList<>();
        Page<Row> page = Page.of(
                desk.newestFirst(Instant.EPOCH, until)
                        .limit(SEARCHED)
                        .map(Row::new)
                        .peek(read::add)
                        .filter(matches),
                OrderPages::position,
                form);
        if (read.size() < SEARCHED || !page.older().isEmpty()) {
            return page;
        }
        // The last millisecond may have been read only in part, so the next page starts with all of it.
        Cursor rest = new Cursor(read.get(SEARCHED - 1).order().openedAt(), "");
        return new Page<>(
                page.rows().stream()
                        .filter(row -> position(row).compareTo(rest) < 0)
                        .toList(),
                form.with(Cursor.FIELD, rest.text()).query());
    }

    private static Cursor position(Row row) {
        return new Cursor(
                row.order().openedAt(), row.order().source() + " " + row.order().reference());
    }
}
