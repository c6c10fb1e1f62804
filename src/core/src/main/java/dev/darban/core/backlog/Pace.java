package dev.darban.core.backlog;

import dev.darban.core.table.Item;
import dev.darban.core.text.Durations;
import dev.darban.core.text.Instants;
import java.time.Duration;
import java.time.Instant;

/**
 * How fast a destination is called from its waiting list. A failure cuts the calls at once to one, and each success
 * allows one more. A 429 halves them and slows their growth. It also widens the time between calls and each success narrows it, so that the pace settles just above
 * the destination's own limit, with about one call in six refused.
 *
 * @param window how many calls may be under way
 * @param spacing the time between calls that 429s have called for; zero if there have been none lately
 * @param successes since the last 429
 */
record Pace(int window, Duration spacing, int successes, Instant nextTurn, Instant throttledAt) {
    static final int MAX_WINDOW = 200;
    static final Pace FULL = new Pace(MAX_WINDOW, Duration.ZERO, 0, Instant.EPOCH, Instant.EPOCH);

    private static final int BURST = 4;
    private static final Duration FIRST_SPACING = Duration.ofMillis(50);
    private static final Duration MIN_SPACING = Duration.ofMillis(1);
    private static final Duration MAX_SPACING = Duration.ofMinutes(1);
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(5);

    /** Turns missed during a Retry-After are made up for, as far as a limit for each second would allow. */
    private static final Duration MAX_CREDIT = Duration.ofSeconds(1);

    /** @param limit the spacing that the destination's rate limit sets, which earns no credit */
    Pace takingTurn(Duration limit, Instant now) {
        Instant next =
                Instants.latest(Instants.latest(nextTurn, now.minus(MAX_CREDIT)).plus(spacing), now.plus(limit));
        return new Pace(window, spacing, successes, next, throttledAt);
    }

    Pace succeeded(Instant now) {
        Duration narrower = scaled(spacing, successes < 10 ? 0.975 : 0.9);
        boolean widens = spacing.isZero() || (successes + 1) % BURST == 0;
        boolean isOver = narrower.compareTo(MIN_SPACING) < 0
                || throttledAt.plus(FORGOTTEN_AFTER).isBefore(now);
        return new Pace(
                Math.min(widens ? window + 1 : window, MAX_WINDOW),
                isOver ? Duration.ZERO : narrower,
                isOver ? 0 : successes + 1,
                nextTurn,
                throttledAt);
    }

    Pace failing() {
        return new Pace(1, spacing, successes, nextTurn, throttledAt);
    }

    /**
     * Calls that were under way together count as one. A destination that takes a burst and then says how long to wait
     * sets the pace itself.
     */
    Pace throttled(Instant startedAt, Duration retryAfter, Instant now) {
        if (startedAt.isBefore(throttledAt)) {
            return this;
        }
        Duration wider = spacing.isZero() || (!retryAfter.isZero() && successes >= BURST)
                ? FIRST_SPACING
                : Durations.min(scaled(spacing, 1.15), MAX_SPACING);
        return new Pace(
                spacing.isZero() ? 1 : Math.max(1, window / 2),
                wider,
                0,
                Instants.latest(nextTurn, now.plus(wider)),
                now);
    }

    static Pace read(Item item) {
        return new Pace(
                (int) item.number("window"),
                Duration.ofNanos(item.number("spacing")),
                (int) item.number("successes"),
                item.time("turn"),
                item.time("throttled"));
    }

    /** The turn is rounded up, since the table keeps whole milliseconds. */
    Item addTo(Item item) {
        return item.put("window", window)
                .put("spacing", spacing.toNanos())
                .put("successes", successes)
                .put("turn", nextTurn.plusNanos(999_999))
                .put("throttled", throttledAt);
    }

    private static Duration scaled(Duration duration, double factor) {
        return Duration.ofNanos(Math.round(duration.toNanos() * factor));
    }
}
