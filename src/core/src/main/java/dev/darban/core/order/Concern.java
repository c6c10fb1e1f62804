package dev.darban.core.order;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * A case where money has come or may have, and a person must decide.
 *
 * @param kind as users see it, such as {@code underpaid}
 * @param about the payment or session
 */
record Concern(String kind, String about) {
    static Stream<Concern> of(Order order) {
        Stream<Concern> payments = order.receipts.values().stream()
                .flatMap(receipt -> kindOf(receipt)
                        .map(kind -> new Concern(kind, receipt.payment().id()))
                        .stream());
        Stream<Concern> reviews = order.unusableReads.entrySet().stream()
                .filter(reads -> reads.getValue() >= Order.READS_BEFORE_REVIEW)
                .map(reads -> new Concern(OrderOutcome.NEEDS_REVIEW.label(), reads.getKey()));
        return Stream.concat(payments, reviews);
    }

    String key() {
        return kind + " " + about;
    }

    private static Optional<String> kindOf(Order.Receipt receipt) {
        return receipt.outcome().isEmpty()
                ? Optional.of("unregistered")
                : receipt.outcome()
                        .filter(outcome -> outcome != OrderOutcome.PAID)
                        .map(outcome ->
                                outcome == OrderOutcome.NEEDS_REVIEW ? "paid_after_cancelling" : outcome.label());
    }
}
