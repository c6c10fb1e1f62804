package dev.darban.core.work;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import dev.darban.core.text.Durations;
import dev.darban.core.text.Json;
import dev.darban.core.work.Tally.Standing;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of a claimed job: performs the tasks that the claim started, and books their outcomes. */
final class Run {
    private static final Duration MAX_RETRY_AFTER = Duration.ofHours(24);

    private final Job job;
    private final Jobs jobs;
    private final Backoff backoff;
    private final InstantSource clock;

    /** Shared by the run's tasks, so that those which fail together are retried together. */
    private final double jitter;

    private Ledger ledger;
    private byte @Nullable [] payload;
    private boolean rewritten;
    private Optional<String> ignored = Optional.empty();

    Run(Job job, Jobs jobs, Backoff backoff, InstantSource clock, double jitter) {
        this.job = job;
        this.jobs = jobs;
        this.backoff = backoff;
        this.clock = clock;
        this.jitter = jitter;
        this.ledger = job.ledger();
    }

    /** Returns the job as it is to be recorded. */
    Job perform(Plan plan, String carrier, Duration retention, Instant deadline) {
        for (List<Task> stage : plan.stages()) {
            List<Task> running = stage.stream()
                    .filter(task -> ledger.tally(task.name()).is(Standing.RUNNING))
                    .toList();
            List<Outcome> outcomes = Parallel.map(running, stage.size(), task -> attempt(task, deadline));
            for (int i = 0; i < running.size(); i++) {
                book(running.get(i).name(), outcomes.get(i));
            }
            if (!stage.stream().allMatch(task -> ledger.isDone(task.name()))) {
                break;
            }
        }
        ledger = ledger.closed();
        return (rewritten ? jobs.withPayload(job, payload()) : job).with(status(plan, carrier, retention), ledger);
    }

    private Outcome attempt(Task task, Instant deadline) {
        Tally tally = ledger.tally(task.name());
        // A replay can follow a crash before any claim has noted it in the history.
        boolean isRerun = !job.ledger().history().isEmpty() || job.ledger().round() > 0;
        try {
            return task.action()
                    .apply(new Task.Input(
                            job.label(), this::payload, tally.attempts(), tally.place(), isRerun, deadline));
        } catch (RuntimeException e) {
            job.label()
                    .describe(Log.error("task.fault", e))
                    .with("task", task.name())
                    .count(Metric.WORKER_FAULTS)
                    .write();
            return new Outcome.Failed(e.getClass().getSimpleName(), String.valueOf(e.getMessage()));
        }
    }

    private void book(String task, Outcome outcome) {
        Tally tally = ledger.tally(task);
        Instant now = clock.instant();
        if (outcome instanceof Outcome.Done done) {
            book(tally.as(Standing.DONE), new Attempt(task, now, true, done.result(), done.detail()));
        } else if (outcome instanceof Outcome.Rewritten rewrite) {
            payload = Json.bytes(rewrite.payload());
            rewritten = true;
            book(tally.as(Standing.DONE), new Attempt(task, now, true, rewrite.result(), ""));
        } else if (outcome instanceof Outcome.Failed failed) {
            Duration delay = Durations.max(
                    backoff.delay(tally.attempts(), jitter), Durations.min(failed.retryAfter(), MAX_RETRY_AFTER));
            book(
                    tally.attempts() < backoff.maxAttempts()
                            ? tally.waiting(now.plus(delay), tally.place())
                            : tally.as(Standing.GIVEN_UP),
                    new Attempt(task, now, false, failed.result(), failed.detail()));
        } else if (outcome instanceof Outcome.Hopeless hopeless) {
            book(tally.as(Standing.GIVEN_UP), new Attempt(task, now, false, hopeless.reason(), ""));
        } else if (outcome instanceof Outcome.Postponed postponed) {
            ledger = ledger.with(task, tally.refunded().waiting(now.plus(postponed.delay()), postponed.place()));
        } else if (outcome instanceof Outcome.Ignored ignore) {
            ignored = Optional.of(ignore.reason());
        }
    }

    private void book(Tally tally, Attempt attempt) {
        ledger = ledger.with(attempt.task(), tally).noting(attempt);
        Log line = attempt.succeeded()
                ? Log.step("task.done")
                : Log.warning("task.failed").count(Metric.FAILED_ATTEMPTS);
        job.label()
                .describe(line)
                .with("task", attempt.task())
                .with("attempt", tally.attempts())
                .with("result", attempt.result())
                .write();
    }

    private Status status(Plan plan, String carrier, Duration retention) {
        Instant now = clock.instant();
        if (ignored.isPresent() || plan.isDone(ledger)) {
            return new Status.Finished(
                    ignored.isPresent() ? State.IGNORED : State.DONE, ignored.orElse(""), now.plus(retention));
        }
        Instant due = plan.due(ledger).filter(now::isBefore).orElse(now);
        return new Status.Pending(due, due, Optional.empty(), carrier, plan.obstacles(ledger));
    }

    private synchronized byte[] payload() {
        if (payload == null) {
            payload = jobs.payload(job);
        }
        return payload;
    }
}
