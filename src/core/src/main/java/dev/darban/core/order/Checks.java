package dev.darban.core.order;

import dev.darban.core.table.Aliases;
import dev.darban.core.text.Ids;
import dev.darban.core.work.Backend;
import dev.darban.core.work.Job;
import dev.darban.core.work.Kind;
import dev.darban.core.work.Label;
import dev.darban.core.work.State;
import dev.darban.core.work.Status;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Asks the worker to check an order. One job is used again and again, until a new session brings a new one, so a dead check cannot stop the next attempt to pay. */
final class Checks {
    static final String REFERENCE = "reference";

    private final Backend backend;

    Checks(Backend backend) {
        this.backend = backend;
    }

    static Label label(Order order, Instant now) {
        String id = Kind.CHECK.id(Ids.hash(order.source(), order.reference(), Integer.toString(order.sessions.size())));
        return new Label(
                id, order.source(), "coinland.check", id, now, Aliases.NONE, Map.of(REFERENCE, order.reference()));
    }

    /** Does nothing while a check is on its way or dead. One that is backing off starts afresh. */
    void request(Order order) {
        Instant now = backend.now();
        Job check = backend.jobs().draft(label(order, now), new byte[0], now);
        Optional<Job> earlier = backend.jobs().find(check.id());
        if (earlier.map(job -> isIdle(job, now)).orElse(true)
                && backend.jobs()
                        .save(earlier.map(check::replacing).orElse(check))
                        .isPresent()) {
            backend.queue().send(check.id());
        }
    }

    private static boolean isIdle(Job job, Instant now) {
        return job.status() instanceof Status.Pending pending
                ? pending.leaseEnd().isEmpty() && pending.due().isAfter(now.plus(Inquiry.INTERVAL))
                : job.state() != State.DEAD;
    }
}
