package dev.darban.core.job;

import java.time.Instant;

/**
 * How far one task of a job has come.
 *
 * @param cursor where a long task goes on
 */
public record TaskProgress(TaskState state, int attempts, Instant due, int cursor) {
    public static final TaskProgress NEW = new TaskProgress(TaskState.OPEN, 0, Instant.EPOCH, 0);

    public boolean is(TaskState other) {
        return state == other;
    }

    public TaskProgress as(TaskState other) {
        return new TaskProgress(other, attempts, due, cursor);
    }

    public TaskProgress started() {
        return new TaskProgress(TaskState.RUNNING, attempts + 1, due, cursor);
    }

    /** Gives back the attempt that {@link #started} counted. */
    public TaskProgress refunded() {
        return new TaskProgress(TaskState.OPEN, attempts - 1, due, cursor);
    }

    public TaskProgress openAt(Instant time, int from) {
        return new TaskProgress(TaskState.OPEN, attempts, time, from);
    }
}
