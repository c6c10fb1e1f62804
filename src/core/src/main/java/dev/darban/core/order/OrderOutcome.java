package dev.darban.core.order;

import java.util.Locale;

/** An outcome of an order. Each is an event type. */
public enum OrderOutcome {
    PAID,
    UNDERPAID,
    MISMATCH,
    PAID_AGAIN,
    EXPIRED,
    NEEDS_REVIEW;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
