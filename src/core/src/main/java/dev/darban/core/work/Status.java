package dev.darban.core.work;

import java.time.Instant;
import java.util.Optional;

/** Where a job stands. */
public sealed interface Status {
    State state();

    /** Why the job was ignored, died or is waiting. Quotes no payload, so it may be logged. */
    String reason();

    /**
     * @param sweepAt when the sweeper starts to count the job as overdue
     * @param leaseEnd set from a claim until its outcome is recorded
     * @param carrier the id of the queue message that brings the job back, or empty if any message may
     */
    record Pending(Instant due, Instant sweepAt, Optional<Instant> leaseEnd, String carrier, String reason)
            implements Status {

        public static Pending at(Instant due) {
            return new Pending(due, due, Optional.empty(), "", "");
        }

        /** For a job that another one answers for until its first outcome, which saves it two index writes. */
        static Pending unlistedAt(Instant due) {
            return new Pending(due, Instant.EPOCH, Optional.empty(), "", "");
        }

        boolean isListed() {
            return !sweepAt.equals(Instant.EPOCH);
        }

        Pending sweptAt(Instant time) {
            return new Pending(due, time, leaseEnd, carrier, reason);
        }

        @Override
        public State state() {
            return State.PENDING;
        }

        public boolean isLeased(Instant now) {
            return leaseEnd.filter(now::isBefore).isPresent();
        }

        public Instant availableAt() {
            return leaseEnd.orElse(due);
        }
    }

    /** Done or ignored: the only jobs that expire. */
    record Finished(State state, String reason, Instant expiry) implements Status {}

    record Dead(String reason) implements Status {
        @Override
        public State state() {
            return State.DEAD;
        }
    }
}
