package dev.darban.core.signature;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Why a request's signature does not hold. A request that got further has a later reason. */
public enum Refusal {
    MISSING_FIELD,
    MISSING_HEADER,
    MALFORMED_HEADER,
    MALFORMED_BODY,
    UNTRUSTED_CERTIFICATE,
    WRONG_SIGNATURE,
    TOO_OLD,
    FROM_THE_FUTURE;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Empty as soon as one candidate is accepted, and otherwise the reason of the one that got furthest. */
    static <T> Optional<Refusal> ofAll(List<T> candidates, Function<T, Optional<Refusal>> check) {
        Optional<Refusal> furthest = Optional.empty();
        for (T candidate : candidates) {
            Optional<Refusal> refusal = check.apply(candidate);
            if (refusal.isEmpty()) {
                return refusal;
            }
            if (furthest.isEmpty() || refusal.get().compareTo(furthest.get()) > 0) {
                furthest = refusal;
            }
        }
        return furthest.or(() -> Optional.of(WRONG_SIGNATURE));
    }

    static Optional<Refusal> unless(boolean signatureHolds) {
        return signatureHolds ? Optional.empty() : Optional.of(WRONG_SIGNATURE);
    }
}
