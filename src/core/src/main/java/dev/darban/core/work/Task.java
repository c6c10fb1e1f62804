package dev.darban.core.work;

import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;

/** One step of a job, with attempts and an outcome of its own. A crash can make it run again after it has acted. */
public record Task(String name, Function<Input, Outcome> action) {

    /**
     * @param isRerun whether an earlier run may have done part of the work
     * @param deadline when the function will be stopped
     */
    public record Input(
            Label label, Supplier<byte[]> payload, int attempt, int place, boolean isRerun, Instant deadline) {}
}
