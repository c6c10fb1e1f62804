package dev.darban.core.backlog;

import dev.darban.core.concurrent.Timer;
import dev.darban.core.destination.SendPolicy;
import dev.darban.core.text.Durations;
import dev.darban.core.text.Instants;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Holds one drain to its destination's limits and pace, and knows which sends are under way. */
final class Throttle {
    private static final int DEFAULT_CONCURRENCY = 64;

    private final SendPolicy policy;
    private final Timer timer;
    private final Set<String> underWay = new HashSet<>();
    private Pace pace;
    private Instant lastCall = Instant.EPOCH;

    Throttle(SendPolicy policy, Pace pace, Timer timer) {
        this.policy = policy;
        this.pace = pace;
        this.timer = timer;
    }

    /** The next turn also allows for a call that started late. */
    synchronized Pace pace() {
        return new Pace(
                pace.window(),
                pace.spacing(),
                pace.successes(),
                Instants.latest(pace.nextTurn(), lastCall.plus(policy.spacing())),
                pace.throttledAt());
    }

    synchronized Instant nextTurn() {
        return pace.nextTurn();
    }

    synchronized void change(UnaryOperator<Pace> change) {
        pace = change.apply(pace);
    }

    synchronized int width() {
        return Math.min(pace.window(), policy.concurrency().orElse(DEFAULT_CONCURRENCY));
    }

    /** About a second's worth, so that a payment that arrives meanwhile is not kept waiting. */
    synchronized int pageSize() {
        long spacing = Durations.max(policy.spacing(), pace.spacing()).toNanos();
        return (int) Math.max(1, Math.min(width(), Duration.ofSeconds(1).toNanos() / Math.max(1, spacing)));
    }

    /** Whether the ramp-up is over and no 429 holds the pace back. */
    synchronized boolean isAtFullSpeed() {
        return pace.spacing().isZero() && pace.window() >= DEFAULT_CONCURRENCY;
    }

    synchronized boolean isUnderWay(String entry) {
        return underWay.contains(entry);
    }

    synchronized boolean isIdle() {
        return underWay.isEmpty();
    }

    synchronized void begin(String entry) {
        underWay.add(entry);
        pace = pace.takingTurn(policy.spacing(), timer.instant());
    }

    /** A claim takes more or less time, so the rate limit is enforced again just before the call. */
    void awaitCall() {
        Instant start;
        synchronized (this) {
            start = Instants.latest(lastCall.plus(policy.spacing()), timer.instant());
            lastCall = start;
        }
        timer.sleepUntil(start);
    }

    synchronized void end(String entry) {
        underWay.remove(entry);
        notifyAll();
    }

    synchronized void awaitRoom() {
        while (underWay.size() >= width()) {
            awaitAnEnd(Duration.ofSeconds(1));
        }
    }

    synchronized void awaitIdle() {
        while (!underWay.isEmpty()) {
            awaitAnEnd(Duration.ofSeconds(1));
        }
    }

    @SuppressWarnings("WaitNotInLoop")
    synchronized void awaitAnEnd(Duration longest) {
        try {
            if (!underWay.isEmpty()) {
                wait(longest.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
