package dev.darban.core.order;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.event.Events;
import dev.darban.core.provider.Fact;
import dev.darban.core.telemetry.Faults;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import dev.darban.core.text.Instants;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A transactional outbox. An order and the events that it must still emit are saved in one write. Each event has a
 * fixed id and is created before its entry is removed, so a crash or a race can neither lose it nor make a second one.
 */
public record OrderOutbox(OrderBook book, Events events, InstantSource clock) {
    /** Emits the events that a crash left behind. */
    public void flush(Instant deadline) {
        book.oldestFirst(OrderBook.OUTBOX, Instant.EPOCH)
                .takeWhile(entry -> clock.instant().isBefore(deadline))
                .forEach(entry -> Faults.contain(
                        "outbox", () -> book.listed(entry).ifPresent(order -> announce(order, entry.key()))));
    }

    /** Reports how long the order that has needed attention longest has done so. */
    public void reportAttention() {
        Instant now = clock.instant();
        Instant since = book.newestFirst(OrderBook.CONCERNING, Instant.EPOCH, now, Integer.MAX_VALUE)
                .map(entry -> entry.time(OrderBook.CONCERNED_SINCE))
                .min(Comparator.naturalOrder())
                .orElse(now);
        Log.step("orders.attention")
                .measure(Metric.OLDEST_ATTENTION, Instants.age(since, now))
                .write();
    }

    Order change(String source, String reference, String correlationId, Consumer<Order> change) {
        return announce(book.change(source, reference, change), correlationId);
    }

    private Order announce(Order order, String correlationId) {
        if (!order.hasOutboxEntries()) {
            return order;
        }
        Events.Origin origin = new Events.Origin(order.source(), correlationId, clock.instant());
        for (OutboxEntry entry : order.outbox) {
            Fact fact = fact(order, entry, correlationId);
            events.enqueue(events.draft(fact, origin));
            if (entry.outcome() == OrderOutcome.NEEDS_REVIEW) {
                Log.warning("order.needs_review")
                        .correlated(correlationId)
                        .with("id", fact.eventId(order.source()))
                        .with("reason", entry.data().path("reason").asText())
                        .count(Metric.ORDERS_TO_REVIEW)
                        .write();
            }
        }
        return book.change(order.source(), order.reference(), latest -> latest.outbox.removeAll(order.outbox));
    }

    private static Fact fact(Order order, OutboxEntry entry, String correlationId) {
        ObjectNode subject = Json.object().put("id", order.reference()).put("version", order.version);
        subject.putObject("state").put("status", order.status().label());
        boolean overtaken = order.status() == OrderStatus.PAID
                && Set.of(OrderOutcome.UNDERPAID, OrderOutcome.MISMATCH, OrderOutcome.EXPIRED)
                        .contains(entry.outcome());
        return new Fact(
                List.of("order", order.reference(), entry.outcome().label(), entry.about()),
                "coinland.order." + entry.outcome().label(),
                Json.object().put("reference_id", order.reference()).setAll(entry.data()),
                entry.records().deepCopy().set("order", order.describe()),
                Stream.of(
                                order.reference(),
                                correlationId,
                                entry.data()
                                        .path("payment_id")
                                        .asText(entry.data().path("session_id").asText()))
                        .filter(alias -> !alias.isEmpty())
                        .toList(),
                new Fact.Handling.Announce(subject, overtaken));
    }
}
