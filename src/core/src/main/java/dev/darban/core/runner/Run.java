package dev.darban.core.runner;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.job.Attempt;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobProgress;
import dev.darban.core.job.Jobs;
import dev.darban.core.job.Schedule;
import dev.darban.core.job.TaskProgress;
import dev.darban.core.job.TaskState;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import dev.darban.core.text.Durations;
import dev.darban.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of a claimed job: performs the tasks that the claim started, and notes their outcomes. */
final class Run {
    private static final Duration MAX_RETRY_AFTER = Duration.ofHours(24);

    private final Job job;
    private final Jobs jobs;
    private final RetryPolicy retry;
    private final InstantSource clock;

    /** Shared by the run's tasks, so that those which fail together are retried together. */
    private final double jitter;

    private JobProgress progress;
    private byte @Nullable [] payload;
    private boolean rewritten;
    private Optional<String> ignored = Optional.empty();

    Run(Job job, Jobs jobs, RetryPolicy retry, InstantSource clock, double jitter) {
        this.job = job;
        this.jobs = jobs;
        this.retry = retry;
        this.clock = clock;
        this.jitter = jitter;
        this.progress = job.progress();
    }

    /** Returns the job as it is to be recorded. */
    Job perform(Plan plan, String messageId, Instant deadline) {
        for (List<Task> stage : plan.stages()) {
            List<Task> running = stage.stream()
                    .filter(task -> progress.task(task.name()).is(TaskState.RUNNING))
                    .toList();
            List<Outcome> outcomes = Parallel.map(running, stage.size(), task -> attempt(task, deadline));
            for (int i = 0; i < running.size(); i++) {
                outcomes.get(i).accept(new Recorder(running.get(i).name()));
            }
            if (!stage.stream().allMatch(task -> progress.isDone(task.name()))) {
                break;
            }
        }
        progress = progress.closed();
        Job performed = (rewritten ? jobs.withPayload(job, payload()) : job).with(progress);
        Instant now = clock.instant();
        if (ignored.isPresent()) {
            return performed.ignored(ignored.get(), jobs.expiryFrom(now));
        }
        Instant due = plan.due(progress).filter(now::isBefore).orElse(now);
        return plan.isDone(progress)
                ? performed.done(jobs.expiryFrom(now))
                : performed.pending(new Schedule(due, due, Optional.empty(), messageId), plan.obstacles(progress));
    }

    private Outcome attempt(Task task, Instant deadline) {
        TaskProgress started = progress.task(task.name());
        // A replay can follow a crash before any claim has noted it in the history.
        boolean isRerun = !job.progress().history().isEmpty() || job.progress().replays() > 0;
        try {
            return task.action()
                    .apply(new Task.Input(
                            job.header(),
                            this::payload,
                            started.attempts() >= retry.maxAttempts(),
                            started.cursor(),
                            isRerun,
                            deadline));
        } catch (RuntimeException e) {
            job.header()
                    .describe(Log.error("task.fault", e))
                    .with("task", task.name())
                    .count(Metric.WORKER_FAULTS)
                    .write();
            return new Outcome.Failed(e.getClass().getSimpleName(), String.valueOf(e.getMessage()));
        }
    }

    private synchronized byte[] payload() {
        if (payload == null) {
            payload = jobs.payload(job);
        }
        return payload;
    }

    private final class Recorder implements Outcome.Visitor {
        private final String name;
        private final TaskProgress task;
        private final Instant now = clock.instant();

        Recorder(String name) {
            this.name = name;
            task = progress.task(name);
        }

        @Override
        public void visit(Outcome.Done done) {
            note(task.as(TaskState.DONE), done.result(), done.detail());
        }

        @Override
        public void visit(Outcome.Rewritten rewrite) {
            payload = Json.bytes(rewrite.payload());
            rewritten = true;
            note(task.as(TaskState.DONE), rewrite.result(), "");
        }

        @Override
        public void visit(Outcome.Ignored ignore) {
            ignored = Optional.of(ignore.reason());
        }

        @Override
        public void visit(Outcome.Failed failed) {
            Duration delay = Durations.max(
                    retry.delay(task.attempts(), jitter), Durations.min(failed.retryAfter(), MAX_RETRY_AFTER));
            note(
                    task.attempts() < retry.maxAttempts()
                            ? task.openAt(now.plus(delay), task.cursor())
                            : task.as(TaskState.GIVEN_UP),
                    failed.result(),
                    failed.detail());
        }

        @Override
        public void visit(Outcome.PermanentFailure failure) {
            note(task.as(TaskState.GIVEN_UP), failure.reason(), "");
        }

        @Override
        public void visit(Outcome.Postponed postponed) {
            progress = progress.with(name, task.refunded().openAt(now.plus(postponed.delay()), postponed.cursor()));
        }

        private void note(TaskProgress next, String result, String detail) {
            boolean succeeded = next.is(TaskState.DONE);
            progress = progress.with(name, next).noting(new Attempt(name, now, succeeded, result, detail));
            job.header()
                    .describe(
                            succeeded
                                    ? Log.step("task.done")
                                    : Log.warning("task.failed").count(Metric.FAILED_ATTEMPTS))
                    .with("task", name)
                    .with("attempt", next.attempts())
                    .with("result", result)
                    .write();
        }
    }
}
