package dev.darban.core.event;

import dev.darban.core.runner.Outcome;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Limits a worker's direct calls to one destination. A send that finds no room goes to the waiting list instead. */
public final class Bulkhead {
    public static final int WIDTH = 32;
    static final Outcome NO_ROOM = new Outcome.Postponed(Duration.ZERO, 0);
    private static final Duration MAX_WAIT = Duration.ofSeconds(1);

    private final Semaphore permits = new Semaphore(WIDTH, true);
    private volatile boolean congested;

    Outcome pass(Supplier<Outcome> call) {
        if (!enter()) {
            return NO_ROOM;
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
