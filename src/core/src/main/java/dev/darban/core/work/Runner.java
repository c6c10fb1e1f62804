package dev.darban.core.work;

import dev.darban.core.settings.Settings;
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
    private final Supplier<Settings> settings;
    private final InstantSource clock;
    private final RandomGenerator random;

    public Runner(Backend backend, RandomGenerator random) {
        this.jobs = backend.jobs();
        this.queue = backend.queue();
        this.settings = backend.settings();
        this.clock = backend.clock();
        this.random = random;
    }

    /**
     * Creates a job and runs it at once; whatever is left gets a message of its own. The sweeper does not see the job
     * before its first outcome, so a caller that crashes or fails here must come back and {@link Jobs#list} it.
     *
     * @return false if a job with this id exists
     */
    public boolean start(Job draft, Work work, Instant deadline) {
        Plan plan = new Plan(work.stages(draft.label()));
        Optional<Job> claimed =
                claim(draft.with(Status.Pending.unlistedAt(clock.instant()), draft.ledger()), plan, "", deadline);
        claimed.flatMap(job -> finish(job, plan, "", deadline)).ifPresent(job -> {
            if (job.status() instanceof Status.Pending pending) {
                queue.send(job.id(), Duration.between(clock.instant(), pending.due()));
            }
        });
        return claimed.isPresent();
    }

    /** Runs a job that is pending and available. Empty if another writer changed it first. */
    Optional<Job> resume(Job job, Work work, String carrier, Instant deadline) {
        Plan plan = new Plan(work.stages(job.label()));
        return claim(job, plan, carrier, deadline).flatMap(claimed -> finish(claimed, plan, carrier, deadline));
    }

    private Optional<Job> claim(Job job, Plan plan, String carrier, Instant deadline) {
        Instant now = clock.instant();
        Status.Pending pending = (Status.Pending) job.status();
        Ledger ledger = pending.leaseEnd().isPresent()
                ? job.ledger().interrupted(now, settings.get().retry().maxAttempts())
                : job.ledger();
        Status leased = new Status.Pending(
                pending.due(), pending.sweepAt(), Optional.of(deadline.plus(LEASE_MARGIN)), carrier, pending.reason());
        return jobs.save(job.with(leased, plan.start(ledger, now)));
    }

    private Optional<Job> finish(Job claimed, Plan plan, String carrier, Instant deadline) {
        Settings current = settings.get();
        Job performed = new Run(claimed, jobs, current.retry(), clock, random.nextDouble())
                .perform(plan, carrier, current.retention(), deadline);
        Optional<Job> recorded = jobs.save(performed);
        recorded.filter(job -> job.state() == State.IGNORED)
                .ifPresent(job -> job.label()
                        .describe(Log.step("job.ignored"))
                        .with("reason", job.status().reason())
                        .write());
        return recorded.flatMap(
                job -> job.state() == State.PENDING && plan.due(job.ledger()).isEmpty() ? bury(job) : Optional.of(job));
    }

    /** The letter goes first: a crash in between repeats it, where the other order would leave a death unreported. */
    private Optional<Job> bury(Job job) {
        String reason = job.status().reason();
        queue.sendDeadLetter(DeadLetter.write(job, reason, payloadIfReadable(job)));
        job.label()
                .describe(Log.warning("job.dead"))
                .with("reason", reason)
                .count(Metric.DEAD_LETTERS)
                .write();
        return jobs.save(job.with(new Status.Dead(reason), job.ledger()));
    }

    private Optional<byte[]> payloadIfReadable(Job job) {
        try {
            return job.payload().pieces() > 1 ? Optional.empty() : Optional.of(jobs.payload(job));
        } catch (SdkException | UncheckedIOException unreadable) {
            return Optional.empty();
        }
    }
}
