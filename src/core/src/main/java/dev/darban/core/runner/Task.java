package dev.darban.core.runner;

import dev.darban.core.job.JobHeader;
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
            JobHeader header,
            Supplier<byte[]> payload,
            boolean isLastAttempt,
            int cursor,
            boolean isRerun,
            Instant deadline) {}
}
