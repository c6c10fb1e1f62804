package dev.darban.core.runner;

import dev.darban.core.job.Job;
import dev.darban.core.job.JobProgress;
import dev.darban.core.job.JobState;
import dev.darban.core.job.Jobs;
import dev.darban.core.job.Schedule;
import dev.darban.core.queue.DeadLetter;
import dev.darban.core.queue.WorkQueue;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Takes a job through one run: claim, perform, record. The claim counts the attempts and takes a lease that outlasts
 * the function. Only the record finishes anything, and it is fenced, so a crash can repeat a task but never skip one.
 */
public final class Runner {
    /** Allows for two machines' clocks to differ. */
    private static final Duration LEASE_MARGIN = Duration.ofSeconds(2);

    private final Jobs jobs;
    private final WorkQueue queue;
    private final Supplier<RetryPolicy> retry;
    private final InstantSource clock;
    private final RandomGenerator random;

    public Runner(
            Jobs jobs, WorkQueue queue, Supplier<RetryPolicy> retry, InstantSource clock, RandomGenerator random) {
        this.jobs = jobs;
        this.queue = queue;
        this.retry = retry;
        this.clock = clock;
        this.random = random;
    }

    /**
     * Creates a job and runs it at once; whatever is left gets a message of its own. The sweeper does not see the job
     * before its first outcome, so a caller that crashes or fails here must come back and call {@link Jobs#ensureIndexed}.
     *
     * @return false if a job with this id exists
     */
    public boolean start(Job draft, Planner planner, Instant deadline) {
        Plan plan = new Plan(planner.stages(draft.header()));
        Optional<Job> claimed = claim(draft.pending(Schedule.unindexedAt(clock.instant()), ""), plan, "", deadline);
        claimed.flatMap(job -> finish(job, plan, "", deadline))
                .flatMap(Job::schedule)
                .ifPresent(schedule -> queue.send(draft.id(), Duration.between(clock.instant(), schedule.due())));
        return claimed.isPresent();
    }

    /** Runs a job that is pending and available. Empty if another writer changed it first. */
    Optional<Job> resume(Job job, Planner planner, String messageId, Instant deadline) {
        Plan plan = new Plan(planner.stages(job.header()));
        return claim(job, plan, messageId, deadline).flatMap(claimed -> finish(claimed, plan, messageId, deadline));
    }

    private Optional<Job> claim(Job job, Plan plan, String messageId, Instant deadline) {
        Instant now = clock.instant();
        Schedule schedule = job.schedule().orElseThrow();
        JobProgress progress = schedule.leaseEnd().isPresent()
                ? job.progress().interrupted(now, retry.get().maxAttempts())
                : job.progress();
        return jobs.save(job.pending(schedule.leasedUntil(deadline.plus(LEASE_MARGIN), messageId), job.reason())
                .with(plan.start(progress, now)));
    }

    private Optional<Job> finish(Job claimed, Plan plan, String messageId, Instant deadline) {
        Job performed =
                new Run(claimed, jobs, retry.get(), clock, random.nextDouble()).perform(plan, messageId, deadline);
        Optional<Job> recorded = jobs.save(performed);
        recorded.filter(job -> job.state() == JobState.IGNORED)
                .ifPresent(job -> job.header()
                        .describe(Log.step("job.ignored"))
                        .with("reason", job.reason())
                        .write());
        return recorded.flatMap(job ->
                job.state() == JobState.PENDING && plan.due(job.progress()).isEmpty()
                        ? deadLetter(job)
                        : Optional.of(job));
    }

    /** The letter goes first: a crash in between repeats it, where the other order would leave a death unreported. */
    private Optional<Job> deadLetter(Job job) {
        queue.sendDeadLetter(DeadLetter.write(job, payloadIfReadable(job)));
        job.header()
                .describe(Log.warning("job.dead"))
                .with("reason", job.reason())
                .count(Metric.DEAD_LETTERS)
                .write();
        return jobs.save(job.dead(job.reason()));
    }

    private Optional<byte[]> payloadIfReadable(Job job) {
        try {
            return job.payload().pieces() > 1 ? Optional.empty() : Optional.of(jobs.payload(job));
        } catch (SdkException | UncheckedIOException unreadable) {
            return Optional.empty();
        }
    }
}
