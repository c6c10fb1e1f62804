package dev.darban.core.runner;

import dev.darban.core.job.Job;
import dev.darban.core.job.Jobs;
import dev.darban.core.job.Schedule;
import dev.darban.core.queue.WorkQueue;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Predicate;

/** Gives a job fresh attempts, starting now and under the same id. */
public record Replay(Jobs jobs, WorkQueue queue, InstantSource clock) {
    public enum Result {
        QUEUED,
        /** A worker holds the job's lease, so it is being sent as it is. */
        RUNNING,
        NOT_FOUND
    }

    /** @param again which finished tasks run once more; unfinished ones always do */
    public Result replay(String id, Predicate<String> again) {
        Instant now = clock.instant();
        if (jobs.update(id, job -> job.isLeased(now) ? Optional.empty() : Optional.of(reopened(job, again, now)))
                .isEmpty()) {
            return jobs.find(id).isPresent() ? Result.RUNNING : Result.NOT_FOUND;
        }
        queue.send(id);
        return Result.QUEUED;
    }

    static Job reopened(Job job, Predicate<String> again, Instant now) {
        return job.pending(Schedule.at(now), "").with(job.progress().reopened(again));
    }
}
