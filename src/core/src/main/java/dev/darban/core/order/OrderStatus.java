package dev.darban.core.order;

import java.util.Locale;

/** Where an order stands. Of those that apply the first wins, so the order of arrival cannot change the result. */
public enum OrderStatus {
    PAID,
    CANCELLED,
    NEEDS_REVIEW,
    UNDERPAID,
    MISMATCH,
    EXPIRED,
    PENDING;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
