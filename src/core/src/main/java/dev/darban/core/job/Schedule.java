package dev.darban.core.job;

import java.time.Instant;
import java.util.Optional;

/**
 * When a pending job runs.
 *
 * @param sweepAt when the sweeper starts to count the job as overdue
 * @param leaseEnd set from a claim until its outcome is recorded
 * @param messageId the queue message that brings the job back, or empty if any message may
 */
public record Schedule(Instant due, Instant sweepAt, Optional<Instant> leaseEnd, String messageId) {
    public static Schedule at(Instant due) {
        return new Schedule(due, due, Optional.empty(), "");
    }

    /** For a job that another one answers for until its first outcome, which saves it two index writes. */
    public static Schedule unindexedAt(Instant due) {
        return new Schedule(due, Instant.EPOCH, Optional.empty(), "");
    }

    public Schedule leasedUntil(Instant end, String message) {
        return new Schedule(due, sweepAt, Optional.of(end), message);
    }

    public Schedule sweptAt(Instant time) {
        return new Schedule(due, time, leaseEnd, messageId);
    }

    public boolean isLeased(Instant now) {
        return leaseEnd.filter(now::isBefore).isPresent();
    }

    public Instant availableAt() {
        return leaseEnd.orElse(due);
    }

    boolean isIndexed() {
        return !sweepAt.equals(Instant.EPOCH);
    }
}
