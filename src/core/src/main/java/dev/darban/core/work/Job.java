package dev.darban.core.work;

import dev.darban.core.table.Blob;
import java.time.Instant;

/**
 * A delivery, an event or an order check, as last read or written.
 *
 * @param stamp the stored item's stamp, which fences the next write; empty if the job is not stored yet
 */
public record Job(Label label, Blob payload, Status status, Ledger ledger, String stamp) {

    public static Job fresh(Label label, Blob payload, Instant due) {
        return new Job(label, payload, Status.Pending.at(due), Ledger.EMPTY, "");
    }

    public String id() {
        return label.id();
    }

    public State state() {
        return status.state();
    }

    /** This job, to be saved over the other as it was read. */
    public Job replacing(Job earlier) {
        return new Job(label, payload, status, ledger, earlier.stamp);
    }

    Job with(Status status, Ledger ledger) {
        return new Job(label, payload, status, ledger, stamp);
    }

    Job with(Blob payload) {
        return new Job(label, payload, status, ledger, stamp);
    }

    /** How many runs in a row ended with no outcome, the one whose lease has just run out included. */
    int interruptions() {
        boolean abandoned =
                status instanceof Status.Pending pending && pending.leaseEnd().isPresent();
        return ledger.interruptions() + (abandoned ? 1 : 0);
    }
}
