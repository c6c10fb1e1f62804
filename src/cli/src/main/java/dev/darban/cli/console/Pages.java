package dev.darban.cli.console;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.cli.Failure;
import dev.darban.cli.Moments;
import dev.darban.cli.events.FilterOptions;
import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.order.Order;
import dev.darban.core.order.OrderBook;
import dev.darban.core.provider.coinland.Coinland;
import dev.darban.core.search.Filter;
import dev.darban.core.search.JobDetails;
import dev.darban.core.search.Search;
import io.vertx.core.MultiMap;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What each page of the console shows. */
record Pages(Search search, OrderBook book, Views views) {
    private static final int ROWS = 50;
    private static final int MAX_TEXT = 200_000;

    String events(MultiMap query) {
        Map<String, String> form = new HashMap<>();
        Stream.of("q", "state", "source", "type", "since", "until").forEach(name -> form.put(name, field(query, name)));
        Filter filter = FilterOptions.parse(
                List.of(field(query, "state")),
                field(query, "source"),
                field(query, "type"),
                field(query, "since"),
                field(query, "until"));

        String text = field(query, "q");
        // A page keeps its end in time, so that new events do not shift it; a batch's events can share one instant.
        int skip = field(query, "skip").matches("\\d{1,6}") ? Integer.parseInt(field(query, "skip")) : 0;
        List<JobSummary> jobs = (text.isEmpty() ? search.list(filter, Chart.MOST) : search.find(text, filter).stream())
                .skip(skip)
                .limit(Chart.MOST)
                .toList();
        Instant end = filter.until().orElse(Instant.now());
        return views.render(
                "events",
                Map.of(
                        "form",
                        form,
                        "states",
                        Stream.of(JobState.values()).map(JobState::label).toList(),
                        "jobs",
                        jobs.stream().limit(ROWS).toList(),
                        "older",
                        jobs.size() > ROWS ? end.toString() : "",
                        "skip",
                        skip + ROWS,
                        "chart",
                        Chart.of(jobs, end)));
    }

    String event(String id) {
        JobDetails details = search.details(id)
                .orElseThrow(() -> Failure.no("Nothing is stored under " + id + ". Finished work expires."));
        return views.render(
                "event",
                Map.of(
                        "job",
                        details.summary(),
                        "attempts",
                        details.attempts(),
                        "next",
                        details.nextAttempt().map(Moments::show).orElse(""),
                        "event",
                        details.event()
                                .map(json -> Span.of(cut(json.toPrettyString())))
                                .orElse(List.of()),
                        "delivery",
                        details.deliveryText().map(text -> Span.of(cut(text))).orElse(List.of())));
    }

    String orders(MultiMap query) {

        String reference = field(query, "q");
        List<Order> orders = reference.isEmpty()
                ? book.newest(ROWS)
                : book
                        .find(
                                Optional.of(field(query, "source"))
                                        .filter(name -> !name.isEmpty())
                                        .orElse(Coinland.NAME),
                                reference)
                        .stream()
                        .toList();
        return views.render(
                "orders",
                Map.of(
                        "q",
                        reference,
                        "source",
                        field(query, "source"),
                        "orders",
                        orders.stream().map(Pages::row).toList()));
    }

    String error(String message) {
        return views.render("error", Map.of("message", message));
    }

    private static Map<String, Object> row(Order order) {
        JsonNode json = order.describe();
        return Map.of(
                "order",
                order,
                "total",
                json.path("total").asText() + " " + json.path("currency").asText(),
                "payments",
                json.path("payments")
                        .valueStream()
                        .map(payment -> "%s %s: %s"
                                .formatted(
                                        payment.path("amount").asText(),
                                        payment.path("currency").asText(),
                                        payment.path("outcome").asText()))
                        .toList());
    }

    private static String field(MultiMap query, String name) {
        return requireNonNullElse(query.get(name), "").strip();
    }

    private static String cut(String text) {
        return text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "\n… `darban show --json` has the rest." : text;
    }
}
