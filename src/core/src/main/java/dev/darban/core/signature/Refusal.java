package dev.darban.core.signature;

import java.util.Locale;

/** Why a request's signature does not hold. */
public enum Refusal {
    MISSING_HEADER,
    MALFORMED_HEADER,
    WRONG_SIGNATURE,
    TOO_OLD,
    FROM_THE_FUTURE;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
