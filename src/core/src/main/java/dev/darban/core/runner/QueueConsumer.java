package dev.darban.core.runner;

import static java.util.Objects.requireNonNull;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobKind;
import dev.darban.core.job.JobState;
import dev.darban.core.job.Jobs;
import dev.darban.core.job.Schedule;
import dev.darban.core.queue.JobMessage;
import dev.darban.core.queue.ReceivedMessage;
import dev.darban.core.queue.WorkQueue;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import dev.darban.core.text.Durations;
import dev.darban.core.text.UnreadableException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Works through a batch of queue messages, and decides which of them come back and when. */
public final class QueueConsumer {
    /**
     * A message received this often is let go, and the sweeper sends a new one when the job is due. The queue's redrive
     * policy, which allows more receives, then catches only what the worker never gets to decide on.
     */
    public static final int MAX_RECEIVES = 50;

    /** The longest run: a confirmation, then the slowest destination, then the writes. */
    public static final Duration LONGEST_RUN = Duration.ofSeconds(35);

    private static final Duration MAX_FAULT_DELAY = Duration.ofMinutes(5);

    /** The receiver stores and queues at the same time, so a message can come a moment before its job. */
    private static final List<Integer> LOOK_AGAIN_AFTER_MILLIS = List.of(1, 2, 4, 8, 16, 32, 64, 128);

    /** A second apart, these outlast the receiver's deadline. A job that is stored later still is swept. */
    private static final int RECEIVES_WITHOUT_A_JOB = 6;

    private final Jobs jobs;
    private final WorkQueue queue;
    private final Runner runner;
    private final Map<JobKind, Planner> planners;
    private final InstantSource clock;

    public QueueConsumer(
            Jobs jobs, WorkQueue queue, Runner runner, Map<JobKind, Planner> planners, InstantSource clock) {
        this.jobs = jobs;
        this.queue = queue;
        this.runner = runner;
        this.planners = planners;
        this.clock = clock;
    }

    /**
     * Jobs whose last run died go last and one at a time, least suspect first, so that a job which kills the worker
     * cannot spend its neighbours' attempts.
     *
     * @return the ids of the messages that must stay in the queue
     */
    public List<String> consume(List<ReceivedMessage> batch, Instant deadline) {
        Instant lastStart = deadline.minus(Durations.min(
                LONGEST_RUN, Duration.between(clock.instant(), deadline).dividedBy(2)));
        Queue<Suspect> suspects = new ConcurrentLinkedQueue<>();
        Queue<String> kept = new ConcurrentLinkedQueue<>();
        Parallel.each(
                batch,
                Math.max(1, batch.size()),
                message -> settle(message, kept, () -> handle(message, deadline, suspects::add)));
        suspects.stream()
                .sorted(Comparator.comparingInt(Suspect::interruptions))
                .map(Suspect::message)
                .forEach(message -> settle(
                        message,
                        kept,
                        () -> clock.instant().isBefore(lastStart)
                                ? handle(message, deadline, suspect -> false)
                                : Optional.of(clock.instant())));
        return List.copyOf(kept);
    }

    /**
     * @param defer takes over a suspect job by returning true
     * @return when the message should come back; empty if it has served its purpose
     */
    private Optional<Instant> handle(ReceivedMessage received, Instant deadline, Predicate<Suspect> defer) {
        JobMessage message;
        try {
            message = JobMessage.parse(received.body());
        } catch (UnreadableException e) {
            return reject(received, e);
        }
        Planner planner =
                requireNonNull(planners.get(JobKind.of(message.jobId()).orElseThrow()));
        Job job = load(message, received).orElse(null);
        if (job == null) {
            return Optional.of(clock.instant().plusSeconds(1))
                    .filter(again -> received.receiveCount() < RECEIVES_WITHOUT_A_JOB);
        }
        if (job.schedule()
                .filter(schedule -> !clock.instant().isBefore(schedule.availableAt()))
                .isEmpty()) {
            return comeBack(received, job);
        }
        if (job.interruptions() > 0 && defer.test(new Suspect(received, job.interruptions()))) {
            return Optional.empty();
        }
        Optional<Job> recorded = runner.resume(job, planner, received.id(), deadline);
        return recorded.isPresent() ? comeBack(received, recorded.get()) : handle(received, deadline, defer);
    }

    /** A dead letter that was moved back revives the job whose death it reports. */
    private Optional<Job> load(JobMessage message, ReceivedMessage received) {
        message.diedAfterReplays()
                .ifPresent(replays -> jobs.update(
                        message.jobId(),
                        job -> Optional.of(job)
                                .filter(dead -> dead.state() == JobState.DEAD
                                        && dead.progress().replays() == replays)
                                .map(dead -> Replay.reopened(dead, task -> false, clock.instant()))));
        Optional<Job> job = jobs.find(message.jobId());
        Iterator<Integer> pauses = LOOK_AGAIN_AFTER_MILLIS.iterator();
        while (job.isEmpty() && received.receiveCount() == 1 && pauses.hasNext()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pauses.next()));
            job = jobs.find(message.jobId());
        }
        return job;
    }

    /** One message waits for each job, so copies do not pile up behind a long back-off. */
    private static Optional<Instant> comeBack(ReceivedMessage received, Job job) {
        return job.schedule()
                .filter(schedule ->
                        schedule.messageId().isEmpty() || schedule.messageId().equals(received.id()))
                .filter(schedule -> received.receiveCount() < MAX_RECEIVES)
                .map(Schedule::availableAt);
    }

    private Optional<Instant> reject(ReceivedMessage received, UnreadableException cause) {
        queue.sendDeadLetter(received.body());
        Log.warning("message.dead")
                .with("message_id", received.id())
                .with("reason", String.valueOf(cause.getMessage()))
                .count(Metric.DEAD_LETTERS)
                .write();
        return Optional.empty();
    }

    private void settle(ReceivedMessage message, Queue<String> kept, Supplier<Optional<Instant>> handling) {
        Optional<Instant> back;
        try {
            back = handling.get();
        } catch (RuntimeException e) {
            fault(message, e);
            Duration delay = Duration.ofSeconds(1L << Math.min(message.receiveCount(), 16));
            back = Optional.of(clock.instant().plus(Durations.min(delay, MAX_FAULT_DELAY)));
        }
        back.ifPresent(at -> {
            kept.add(message.id());
            try {
                queue.hide(message, Duration.between(clock.instant(), at));
            } catch (RuntimeException e) {
                fault(message, e);
            }
        });
    }

    private static void fault(ReceivedMessage message, RuntimeException cause) {
        Log.error("message.fault", cause)
                .with("message_id", message.id())
                .with("next", "the message stays in the queue")
                .count(Metric.WORKER_FAULTS)
                .write();
    }

    private record Suspect(ReceivedMessage message, int interruptions) {}
}
