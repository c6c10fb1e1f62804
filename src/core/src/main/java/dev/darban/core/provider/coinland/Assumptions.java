package dev.darban.core.provider.coinland;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.text.Json;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Everything that Darban assumes about Coinland's API. The guide shows only a payment's path, with its reference,
 * currency and amount, and that a session can be {@code completed}. docs/orders.md lists the rest for users.
 */
final class Assumptions {
    static final String PAYMENTS = "/api/pay/v1/payments/";
    static final String SESSIONS = "/api/pay/v1/sessions/";

    static final String COMPLETED = "completed";
    static final String EXPIRED = "expired";

    /** A payment with any other status that is not {@link #COMPLETED} may still complete. */
    static final Set<String> FINAL_FAILURES =
            Set.of("failed", "cancelled", "canceled", "expired", "refunded", "reversed");

    private Assumptions() {}

    /** Empty only where the record has no status at all. */
    static Optional<String> status(JsonNode record) {
        return record.hasNonNull("status")
                ? Optional.of(record.path("status").asText().toLowerCase(Locale.ROOT))
                : Optional.empty();
    }

    static Optional<String> paymentId(JsonNode session) {
        return Json.scalar(session.path("payment_id"));
    }

    /** A string or a number. */
    static Optional<BigDecimal> amount(JsonNode payment) {
        return Json.scalar(payment.path("amount"))
                .filter(Payment.AMOUNT.asMatchPredicate())
                .map(BigDecimal::new);
    }
}
