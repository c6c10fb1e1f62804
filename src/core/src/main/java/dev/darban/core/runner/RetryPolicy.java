package dev.darban.core.runner;

import dev.darban.core.settings.Values;
import dev.darban.core.text.Durations;
import java.time.Duration;
import java.util.stream.IntStream;

/** Exponential back-off with jitter. */
public record RetryPolicy(Duration base, Duration maxDelay, int maxAttempts) {
    /** Spreads 20 attempts over about a day. */
    public static final RetryPolicy DEFAULT = new RetryPolicy(Duration.ofSeconds(5), Duration.ofHours(4), 20);

    public RetryPolicy overriddenBy(Values values) {
        return new RetryPolicy(
                values.parsed("RETRY_BASE", Durations::positive).orElse(base),
                values.parsed("RETRY_MAX_DELAY", Durations::positive).orElse(maxDelay),
                values.parsed("RETRY_MAX_ATTEMPTS", RetryPolicy::attempts).orElse(maxAttempts));
    }

    /** @param jitter from 0 to 1, which picks a delay between half and all of the full one */
    public Duration delay(int attempts, double jitter) {
        double full = Math.min(base.toMillis() * Math.pow(2, attempts - 1.0), (double) maxDelay.toMillis());
        return Duration.ofMillis(Math.round(full * (1 + jitter) / 2));
    }

    /** The longest that all the retries can take. */
    public Duration span() {
        return IntStream.range(1, maxAttempts)
                .mapToObj(attempts -> delay(attempts, 1))
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** How many retries fit in this time at their longest delays. */
    public int retriesWithin(Duration time) {
        int retries = 0;
        for (Duration spent = delay(1, 1);
                retries < maxAttempts - 1 && spent.compareTo(time) <= 0;
                spent = spent.plus(delay(retries + 1, 1))) {
            retries++;
        }
        return retries;
    }

    private static int attempts(String text) {
        if (!text.matches("[1-9]\\d{0,3}")) {
            throw new IllegalArgumentException("must be a whole number from 1 to 9999");
        }
        return Integer.parseInt(text);
    }
}
