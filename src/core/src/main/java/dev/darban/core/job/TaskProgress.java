package dev.darban.core.job;

import java.time.Instant;

/**
 * How far one task of a job has come.
 *
 * @param due when it may run or, while it is {@code SENDING}, when that lease ends
 * @param cursor where a long task goes on
 * @param entry the key of its entry in a waiting list, if it is in one
 * @param awaitsFilter for a send, whether its destination's filter has yet to accept the event, which it does only once
 */
public record TaskProgress(TaskState state, int attempts, Instant due, int cursor, String entry, boolean awaitsFilter) {
    public static final TaskProgress NEW = new TaskProgress(TaskState.OPEN, 0, Instant.EPOCH, 0, "", true);

    public boolean is(TaskState other) {
        return state == other;
    }

    public TaskProgress as(TaskState other) {
        return new TaskProgress(other, attempts, due, cursor, "", awaitsFilter);
    }

    public TaskProgress started() {
        return new TaskProgress(TaskState.RUNNING, attempts + 1, due, cursor, "", awaitsFilter);
    }

    /** Gives back the attempt that {@link #started} or {@link #sendingUntil} counted. */
    public TaskProgress refunded() {
        return new TaskProgress(TaskState.OPEN, attempts - 1, due, cursor, "", awaitsFilter);
    }

    public TaskProgress restarted() {
        return new TaskProgress(TaskState.OPEN, 0, Instant.EPOCH, 0, "", awaitsFilter);
    }

    public TaskProgress withAttempts(int other) {
        return new TaskProgress(state, other, due, cursor, entry, awaitsFilter);
    }

    public TaskProgress accepted() {
        return new TaskProgress(state, attempts, due, cursor, entry, false);
    }

    public TaskProgress openAt(Instant time, int from) {
        return new TaskProgress(TaskState.OPEN, attempts, time, from, "", awaitsFilter);
    }

    public TaskProgress waitingAs(String key) {
        return new TaskProgress(TaskState.WAITING, attempts, due, cursor, key, awaitsFilter);
    }

    public TaskProgress sendingUntil(Instant leaseEnd, String key) {
        return new TaskProgress(TaskState.SENDING, attempts + 1, leaseEnd, cursor, key, awaitsFilter);
    }

    public boolean isBeingSent(Instant now) {
        return is(TaskState.SENDING) && now.isBefore(due);
    }
}
