package dev.darban.core.work;

import java.time.Duration;

/** Exponential back-off with jitter. The defaults spread 20 attempts over about a day. */
public record Backoff(Duration base, Duration maxDelay, int maxAttempts) {

    /** @param jitter from 0 to 1, which picks a delay between half and all of the full one */
    public Duration delay(int attempts, double jitter) {
        double full = Math.min(base.toMillis() * Math.pow(2, attempts - 1.0), (double) maxDelay.toMillis());
        return Duration.ofMillis(Math.round(full * (1 + jitter) / 2));
    }
}
