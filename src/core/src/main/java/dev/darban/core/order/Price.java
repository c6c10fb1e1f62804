package dev.darban.core.order;

import dev.darban.core.provider.coinland.Payment;
import java.math.BigDecimal;

/** What an order costs. It is fixed at registration. */
public record Price(String currency, BigDecimal total) {
    boolean isSameAs(Price other) {
        return currency.equalsIgnoreCase(other.currency) && total.compareTo(other.total) == 0;
    }

    /** Each payment is judged alone: payments are not summed. */
    OrderOutcome judge(Payment payment) {
        if (!currency.equalsIgnoreCase(payment.currency().orElseThrow())) {
            return OrderOutcome.MISMATCH;
        }
        return payment.amount().orElseThrow().compareTo(total) >= 0 ? OrderOutcome.PAID : OrderOutcome.UNDERPAID;
    }
}
