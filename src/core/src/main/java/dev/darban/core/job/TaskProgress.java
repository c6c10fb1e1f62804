package dev.darban.core.job;

import java.time.Instant;

/**
 * How far one task of a job has come.
 *
 * @param due when it may run or, while it is {@code SENDING}, when that lease ends
 * @param cursor where a long task goes on
 * @param entry the key of its entry in a waiting list, if it is in one
 */
public record TaskProgress(TaskState state, int attempts, Instant due, int cursor, String entry) {
    public static final TaskProgress NEW = new TaskProgress(TaskState.OPEN, 0, Instant.EPOCH, 0, "");

    public boolean is(TaskState other) {
        return state == other;
    }

    public TaskProgress as(TaskState other) {
        return new TaskProgress(other, attempts, due, cursor, "");
    }

    public TaskProgress started() {
        return new TaskProgress(TaskState.RUNNING, attempts + 1, due, cursor, "");
    }

    /** Gives back the attempt that {@link #started} or {@link #sendingUntil} counted. */
    public TaskProgress refunded() {
        return new TaskProgress(TaskState.OPEN, attempts - 1, due, cursor, "");
    }

    public TaskProgress openAt(Instant time, int from) {
        return new TaskProgress(TaskState.OPEN, attempts, time, from, "");
    }

    public TaskProgress waitingAs(String key) {
        return new TaskProgress(TaskState.WAITING, attempts, due, cursor, key);
    }

    public TaskProgress sendingUntil(Instant leaseEnd, String key) {
        return new TaskProgress(TaskState.SENDING, attempts + 1, leaseEnd, cursor, key);
    }

    public boolean isBeingSent(Instant now) {
        return is(TaskState.SENDING) && now.isBefore(due);
    }
}
