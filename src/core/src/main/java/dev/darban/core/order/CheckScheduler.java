package dev.darban.core.order;

import dev.darban.core.job.Job;
import dev.darban.core.job.JobHeader;
import dev.darban.core.job.JobKind;
import dev.darban.core.job.JobState;
import dev.darban.core.job.Jobs;
import dev.darban.core.queue.WorkQueue;
import dev.darban.core.table.Aliases;
import dev.darban.core.text.Ids;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;

/**
 * Asks the worker to check an order. One job is used again and again, until a new session brings a new one, so a dead
 * check cannot stop the next attempt to pay.
 */
public record CheckScheduler(Jobs jobs, WorkQueue queue, InstantSource clock) {
    static final String REFERENCE = "reference";

    static JobHeader header(Order order, Instant now) {
        String id =
                JobKind.CHECK.id(Ids.hash(order.source(), order.reference(), Integer.toString(order.sessions.size())));
        return new JobHeader(
                id, order.source(), "coinland.check", id, now, Aliases.NONE, Map.of(REFERENCE, order.reference()));
    }

    /** Does nothing while a check is on its way or dead. One that is backing off starts afresh. */
    void request(Order order) {
        Instant now = clock.instant();
        Job check = jobs.draft(header(order, now), new byte[0], now);
        jobs.upsert(
                        check.id(),
                        earlier -> Optional.of(check)
                                .filter(fresh ->
                                        earlier.map(job -> isIdle(job, now)).orElse(true)))
                .ifPresent(saved -> queue.send(check.header()));
    }

    private static boolean isIdle(Job job, Instant now) {
        return job.schedule()
                .map(schedule -> schedule.leaseEnd().isEmpty() && schedule.due().isAfter(now.plus(OrderCheck.INTERVAL)))
                .orElse(job.state() != JobState.DEAD);
    }
}
