package dev.darban.core.order;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.event.Events;
import dev.darban.core.provider.Fact;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import dev.darban.core.text.Json;
import dev.darban.core.work.Backend;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Changes orders and turns the outcomes that they owe into events. An outcome's event has a fixed id and is created
 * before the debt is cleared, so a crash or a race can neither lose it nor make a second one.
 */
public final class Settlement {
    private final Backend backend;
    private final OrderBook book;

    public Settlement(Backend backend) {
        this.backend = backend;
        this.book = new OrderBook(backend);
    }

    /** Pays the debts that a crash left behind. */
    public void announceOwed(Instant deadline) {
        OrderBook.OWING
                .oldestFirst(backend.table(), Instant.EPOCH, backend.now())
                .takeWhile(entry -> backend.now().isBefore(deadline))
                .forEach(entry -> book.listed(entry).ifPresent(order -> announce(order, entry.key())));
    }

    Order change(String source, String reference, String correlationId, Consumer<Order> change) {
        return announce(book.change(source, reference, change), correlationId);
    }

    private Order announce(Order order, String correlationId) {
        if (!order.owes()) {
            return order;
        }
        Events.Origin origin = new Events.Origin(order.source(), correlationId, backend.now());
        for (Notice notice : order.owed) {
            Fact fact = fact(order, notice, correlationId);
            Events.queue(backend, fact, origin);
            if (notice.verdict() == Verdict.NEEDS_REVIEW) {
                Log.warning("order.needs_review")
                        .correlated(correlationId)
                        .with("id", fact.eventId(order.source()))
                        .with("reason", notice.data().path("reason").asText())
                        .count(Metric.ORDERS_TO_REVIEW)
                        .write();
            }
        }
        return book.change(order.source(), order.reference(), latest -> latest.owed.removeAll(order.owed));
    }

    private static Fact fact(Order order, Notice notice, String correlationId) {
        ObjectNode subject = Json.object().put("id", order.reference()).put("version", order.version);
        subject.putObject("state").put("status", order.status().label());
        boolean overtaken = order.status() == OrderStatus.PAID
                && Set.of(Verdict.UNDERPAID, Verdict.MISMATCH, Verdict.EXPIRED).contains(notice.verdict());
        return new Fact(
                List.of("order", order.reference(), notice.verdict().label(), notice.about()),
                "coinland.order." + notice.verdict().label(),
                Json.object().put("reference_id", order.reference()).setAll(notice.data()),
                notice.evidence().deepCopy().set("order", order.describe()),
                List.of(
                        order.reference(),
                        correlationId,
                        notice.data()
                                .path("payment_id")
                                .asText(notice.data().path("session_id").asText())),
                new Fact.Handling.Announce(subject, overtaken));
    }
}
