package dev.darban.core.work;

import static java.util.Objects.requireNonNull;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import dev.darban.core.text.Durations;
import dev.darban.core.text.UnreadableException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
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

    private final Backend backend;
    private final Runner runner;
    private final Map<Kind, Work> works;

    public QueueConsumer(Backend backend, Runner runner, Map<Kind, Work> works) {
        this.backend = backend;
        this.runner = runner;
        this.works = works;
    }

    /**
     * Jobs whose last run died go last and one at a time, least suspect first, so that a job which kills the worker
     * cannot spend its neighbours' attempts.
     *
     * @return the ids of the messages that must stay in the queue
     */
    public List<String> consume(List<Received> batch, Instant deadline) {
        Instant lastStart = deadline.minus(Durations.min(
                LONGEST_RUN, Duration.between(backend.now(), deadline).dividedBy(2)));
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
                        () -> backend.now().isBefore(lastStart)
                                ? handle(message, deadline, suspect -> false)
                                : Optional.of(backend.now())));
        return List.copyOf(kept);
    }

    /**
     * @param defer takes over a suspect job by returning true
     * @return when the message should come back; empty if it has served its purpose
     */
    private Optional<Instant> handle(Received received, Instant deadline, Predicate<Suspect> defer) {
        Ticket ticket;
        try {
            ticket = Ticket.parse(received.body());
        } catch (UnreadableException e) {
            return reject(received, e);
        }
        Work work = requireNonNull(works.get(Kind.of(ticket.jobId()).orElseThrow()));
        while (true) {
            Job job = load(ticket).orElse(null);
            if (job == null || !(job.status() instanceof Status.Pending pending)) {
                return Optional.empty();
            }
            if (backend.now().isBefore(pending.availableAt())) {
                return comeBack(received, job);
            }
            if (job.interruptions() > 0 && defer.test(new Suspect(received, job.interruptions()))) {
                return Optional.empty();
            }
            Optional<Job> recorded = runner.resume(job, work, received.id(), deadline);
            if (recorded.isPresent()) {
                return comeBack(received, recorded.get());
            }
        }
    }

    /** A dead letter that was moved back revives the job whose death it reports. */
    private Optional<Job> load(Ticket ticket) {
        return backend.jobs().find(ticket.jobId()).flatMap(job -> {
            boolean revives = job.state() == State.DEAD
                    && ticket.deadRound().equals(Optional.of(job.ledger().round()));
            return revives ? new Replay(backend).reopen(job, task -> false).or(() -> load(ticket)) : Optional.of(job);
        });
    }

    /** One message waits for each job, so copies do not pile up behind a long back-off. */
    private static Optional<Instant> comeBack(Received received, Job job) {
        return job.status() instanceof Status.Pending pending
                        && (pending.carrier().isEmpty() || pending.carrier().equals(received.id()))
                        && received.receiveCount() < MAX_RECEIVES
                ? Optional.of(pending.availableAt())
                : Optional.empty();
    }

    private Optional<Instant> reject(Received received, UnreadableException cause) {
        backend.queue().sendDeadLetter(received.body());
        Log.warning("message.dead")
                .with("message_id", received.id())
                .with("reason", String.valueOf(cause.getMessage()))
                .count(Metric.DEAD_LETTERS)
                .write();
        return Optional.empty();
    }

    private void settle(Received message, Queue<String> kept, Supplier<Optional<Instant>> handling) {
        Optional<Instant> back;
        try {
            back = handling.get();
        } catch (RuntimeException e) {
            fault(message, e);
            Duration delay = Duration.ofSeconds(1L << Math.min(message.receiveCount(), 16));
            back = Optional.of(backend.now().plus(Durations.min(delay, MAX_FAULT_DELAY)));
        }
        back.ifPresent(at -> {
            kept.add(message.id());
            try {
                backend.queue().hide(message, Duration.between(backend.now(), at));
            } catch (RuntimeException e) {
                fault(message, e);
            }
        });
    }

    private static void fault(Received message, RuntimeException cause) {
        Log.error("message.fault", cause)
                .with("message_id", message.id())
                .with("next", "the message stays in the queue")
                .count(Metric.WORKER_FAULTS)
                .write();
    }

    private record Suspect(Received message, int interruptions) {}
}
