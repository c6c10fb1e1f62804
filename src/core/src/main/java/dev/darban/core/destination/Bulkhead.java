package dev.darban.core.destination;

import dev.darban.core.runner.Outcome;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Limits the calls in flight to one destination. When a slow one has taken every place, further sends are put off at
 * no cost in attempts, which frees their threads for the other destinations.
 */
public final class Bulkhead {
    public static final int WIDTH = 32;

    private static final Duration MAX_WAIT = Duration.ofSeconds(1);

    private final Semaphore permits = new Semaphore(WIDTH, true);
    private volatile boolean congested;

    Outcome pass(Supplier<Outcome> call) {
        if (!enter()) {
            return new Outcome.Postponed(MAX_WAIT, 0);
        }
        try {
            return call.get();
        } finally {
            permits.release();
        }
    }

    private boolean enter() {
        try {
            boolean entered = permits.tryAcquire(congested ? 0 : MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS);
            congested = !entered;
            return entered;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
