package dev.darban.core.order;

import dev.darban.core.provider.coinland.Payment;
import dev.darban.core.provider.coinland.Session;
import dev.darban.core.runner.Outcome;
import dev.darban.core.runner.Task;
import dev.darban.core.text.Json;
import java.util.Optional;
import java.util.function.Consumer;

/** Enters the API's records in the order book. Only the reference in the API's own record can have an order paid. */
final class OrderUpdater {
    private final OrderOutbox outbox;
    private final Task.Input task;
    private final int readWeight;

    /** @param task the attempt that read the records */
    OrderUpdater(OrderOutbox outbox, Task.Input task) {
        this.outbox = outbox;
        this.task = task;
        readWeight = task.isLastAttempt() ? Order.READS_BEFORE_REVIEW : 1;
    }

    /**
     * @param suspected the order that the payment is said to be for, which is reviewed if the record cannot be used
     * @return {@code Done} if the payment is completed and entered
     */
    Outcome enter(Payment payment, String sessionId, Optional<String> suspected) {
        if (payment.hasFailed()) {
            return new Outcome.Ignored("Coinland's API says that the payment failed");
        }
        if (payment.isCompleted() && payment.missingFields().isEmpty()) {
            change(payment.reference().orElseThrow(), order -> order.receive(payment, sessionId));
            return new Outcome.Done("the API has the payment");
        }
        String problem = payment.isCompleted()
                ? "Coinland's record of the payment lacks " + String.join(" and ", payment.missingFields())
                : "Coinland's API does not show the payment as completed";
        // A payment may well be pending for a while, so that is reported only when the attempts have run out.
        if (payment.isCompleted() || readWeight == Order.READS_BEFORE_REVIEW) {
            OutboxEntry review = OutboxEntry.of(OrderOutcome.NEEDS_REVIEW, payment.id(), payment)
                    .because(problem);
            payment.reference()
                    .or(() -> suspected)
                    .ifPresent(reference -> change(reference, order -> order.countUnusableRead(review, readWeight)));
        }
        return new Outcome.Failed(problem, Json.text(payment.json()));
    }

    /** A record that names no reference expires only an order that has the session already. */
    void enterExpiry(Session session, Optional<String> suspected) {
        session.reference()
                .or(() -> suspected)
                .ifPresent(reference -> change(reference, order -> {
                    if (session.reference().isPresent() || order.sessions.contains(session.id())) {
                        order.expire(session);
                    }
                }));
    }

    Outcome enterUntraceable(Session session, String reference) {
        String problem = "Coinland's record of the completed session lacks payment_id";
        change(reference, order -> order.countUnusableRead(review(session, problem), readWeight));
        return new Outcome.Failed(problem, Json.text(session.json()));
    }

    void enterMisplaced(Session session, String reference) {
        change(
                reference,
                order -> order.countUnusableRead(
                        review(session, "the session belongs to another reference"), Order.READS_BEFORE_REVIEW));
    }

    private static OutboxEntry review(Session session, String reason) {
        return OutboxEntry.of(OrderOutcome.NEEDS_REVIEW, session.id(), session).because(reason);
    }

    private void change(String reference, Consumer<Order> change) {
        outbox.change(task.header().source(), reference, task.header().correlationId(), change);
    }
}
