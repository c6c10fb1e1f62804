package dev.darban.core.work;

import java.time.Instant;

/**
 * How one task of a job stands.
 *
 * @param place how far a long task has come
 */
public record Tally(Standing standing, int attempts, Instant due, int place) {
    static final Tally NEW = new Tally(Standing.OPEN, 0, Instant.EPOCH, 0);

    public enum Standing {
        OPEN,
        RUNNING,
        DONE,
        GIVEN_UP
    }

    boolean is(Standing other) {
        return standing == other;
    }

    Tally as(Standing other) {
        return new Tally(other, attempts, due, place);
    }

    Tally started() {
        return new Tally(Standing.RUNNING, attempts + 1, due, place);
    }

    /** Gives back the attempt that {@link #started} counted. */
    Tally refunded() {
        return new Tally(Standing.OPEN, attempts - 1, due, place);
    }

    Tally waiting(Instant until, int place) {
        return new Tally(Standing.OPEN, attempts, until, place);
    }
}
