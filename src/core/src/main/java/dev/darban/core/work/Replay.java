package dev.darban.core.work;

import java.util.Optional;
import java.util.function.Predicate;

/** Gives a job fresh attempts, starting now and under the same id. */
public final class Replay {
    public enum Result {
        QUEUED,
        /** A worker holds the job's lease, so it is being sent as it is. */
        RUNNING,
        NOT_FOUND
    }

    private final Backend backend;

    public Replay(Backend backend) {
        this.backend = backend;
    }

    /** @param again which finished tasks run once more; unfinished ones always do */
    public Result replay(String id, Predicate<String> again) {
        while (true) {
            Optional<Job> found = backend.jobs().find(id);
            if (found.isEmpty()) {
                return Result.NOT_FOUND;
            }
            if (found.get().status() instanceof Status.Pending pending && pending.isLeased(backend.now())) {
                return Result.RUNNING;
            }
            if (reopen(found.get(), again).isPresent()) {
                backend.queue().send(id);
                return Result.QUEUED;
            }
        }
    }

    /** A pending job has no expiry, so this also clears one. */
    Optional<Job> reopen(Job job, Predicate<String> again) {
        return backend.jobs()
                .save(job.with(Status.Pending.at(backend.now()), job.ledger().reopened(again)));
    }
}
