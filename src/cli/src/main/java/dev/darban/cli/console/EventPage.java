package dev.darban.cli.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.cli.Failure;
import dev.darban.cli.events.Routes;
import dev.darban.core.Operator;
import dev.darban.core.job.JobHeader;
import dev.darban.core.job.JobKind;
import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.order.CheckScheduler;
import dev.darban.core.provider.coinland.Coinland;
import dev.darban.core.search.Filter;
import dev.darban.core.search.JobDetails;
import dev.darban.core.text.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One event, delivery or check. */
record EventPage(Operator operator, Views views) {
    /** A browser takes seconds to lay out megabytes of text, so the rest is a download. */
    private static final int MAX_TEXT = 30_000;

    String render(String id) {
        JobDetails details = details(id);
        List<JobSummary> events = JobKind.DELIVERY.owns(id)
                ? operator.search().find(id, Filter.NONE).stream()
                        .filter(job -> !job.id().equals(id))
                        .toList()
                : List.of();
        return views.render(
                "event",
                Map.of(
                        "details", details,
                        "next", details.nextAttempt().map(Object.class::cast).orElse(""),
                        "reports", Routes.explain(details, operator, note -> {}),
                        "destinations", Batches.destinations(operator),
                        "order", orderOf(details),
                        "isDeliveryKept", details.delivery().isPresent() && !JobKind.DELIVERY.owns(id),
                        "events",
                                events.stream()
                                        .sorted(Comparator.comparing(job -> job.state() == JobState.DONE))
                                        .limit(Page.ROWS)
                                        .toList(),
                        "eventStates",
                                events.stream()
                                        .collect(Collectors.groupingBy(
                                                job -> job.state().label(), TreeMap::new, Collectors.counting())),
                        "event",
                                details.event()
                                        .map(json -> excerpt(json.toPrettyString()))
                                        .orElse(List.of()),
                        "delivery",
                                details.deliveryText().map(EventPage::excerpt).orElse(List.of())));
    }

    byte[] download(String id, String part) {
        JobDetails details = details(id);
        return (part.equals("event") ? details.event().map(Json::bytes) : details.delivery())
                .orElseThrow(() -> Failure.no("That is not kept for " + id + "."));
    }

    private JobDetails details(String id) {
        return operator.search()
                .details(id)
                .orElseThrow(() -> Failure.no("Nothing is stored under " + id + ". Finished work expires."));
    }

    /** The query of its order's page, or empty. */
    private static String orderOf(JobDetails details) {
        JobHeader header = details.job().header();
        return header.note(CheckScheduler.REFERENCE)
                .filter(reference -> JobKind.CHECK.owns(header.id()))
                .or(() -> details.event()
                        .filter(event -> header.type().startsWith(Coinland.NAME + "."))
                        .flatMap(event -> Stream.of("/context/order/reference_id", "/data/reference_id")
                                .map(event::at)
                                .filter(JsonNode::isTextual)
                                .map(JsonNode::asText)
                                .findFirst()))
                .map(reference -> OrderPages.query(header.source(), reference))
                .orElse("");
    }

    private static List<Span> excerpt(String text) {
        return Span.of(
                text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "\n… The download has the rest." : text);
    }
}
