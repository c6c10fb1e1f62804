package dev.darban.core.order;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.table.Item;
import dev.darban.core.table.Lane;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import dev.darban.core.text.Durations;
import dev.darban.core.work.Backend;
import dev.darban.core.work.Outcome;
import dev.darban.core.work.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Checks the unpaid orders of the last 30 days, once a day, a part on each tick. It asks Coinland itself rather than
 * queueing every order, so that one 429 pauses the whole round and an outage cannot flood the queue.
 */
public record Reconciliation(Backend backend, Inquiry inquiry) {
    private static final Duration EVERY = Duration.ofDays(1);
    private static final Duration LONGEST_PAUSE = Duration.ofHours(6);
    private static final Duration AFTER_OUTAGE = Duration.ofSeconds(30);
    private static final int BATCH = 16;
    /** After this many, the fault is taken to lie with the batch's own orders. */
    private static final int MAX_STALLS = 10;

    /** Starts no batch after the deadline, the first aside. */
    public void proceed(Instant deadline) {
        Instant now = backend.now();
        Optional<Item> stored = Round.stored(backend.table());
        Optional<Round> earlier = stored.map(Round::read);
        Round round = earlier.filter(
                        last -> last.running() || now.isBefore(last.startedAt().plus(EVERY)))
                .orElseGet(() -> Round.following(earlier, now));
        if (round.running() && !now.isBefore(round.pausedUntil())) {
            round = walk(round, deadline);
            // A round that was requested meanwhile wins.
            backend.table().put(round.write(), stored.map(Item::stamp).orElse(""));
            Log.step(round.running() ? "reconcile.progress" : "reconcile.done")
                    .with("checked", round.checked())
                    .with("handed_over", round.handedOver())
                    .write();
        }
        Log.step("reconcile.age")
                .measure(
                        Metric.RECONCILIATION_AGE,
                        Duration.between(round.finishedAt(), backend.now()).toSeconds())
                .write();
    }

    private Round walk(Round start, Instant deadline) {
        Iterator<Item> entries = OrderBook.UNPAID
                .oldestFirst(backend.table(), start.place(), backend.now())
                .iterator();
        Round round = start;
        while (entries.hasNext()) {
            List<Item> batch = new ArrayList<>();
            while (batch.size() < BATCH && entries.hasNext()) {
                batch.add(entries.next());
            }
            Round before = round;
            round = after(before, Parallel.map(batch, BATCH, entry -> check(entry, deadline)));
            boolean outOfTime =
                    !backend.now().isBefore(deadline) && round.place().isAfter(start.place()) && entries.hasNext();
            if (outOfTime || !round.pausedUntil().equals(before.pausedUntil())) {
                return round;
            }
        }
        return round.finished(backend.now());
    }

    /** An order that could not be checked is handed to a job of its own, which retries. */
    private Round after(Round round, List<Checked> batch) {
        Instant now = backend.now();
        List<Checked> answered =
                batch.stream().takeWhile(each -> each.pause().isZero()).toList();
        if (answered.stream()
                                .filter(each -> each.outcome() instanceof Outcome.Failed)
                                .count()
                        == BATCH
                && round.stalls() < MAX_STALLS) {
            return round.paused(now.plus(AFTER_OUTAGE), round.stalls() + 1);
        }
        List<Order> left = answered.stream()
                .filter(each -> !(each.outcome() instanceof Outcome.Done))
                .flatMap(each -> each.order().stream())
                .toList();
        left.forEach(new Checks(backend)::request);
        Instant place = batch.get(Math.min(answered.size(), batch.size() - 1)).openedAt();
        Round advanced = round.advanced(place, answered.size() - left.size(), left.size());
        Duration pause = Collections.max(batch.stream().map(Checked::pause).toList());
        return pause.isZero() ? advanced : advanced.paused(now.plus(Durations.min(pause, LONGEST_PAUSE)), 0);
    }

    private Checked check(Item entry, Instant deadline) {
        Optional<Order> order = new OrderBook(backend).listed(entry);
        Outcome outcome = order.map(found -> inquiry.check(
                        new Task.Input(Checks.label(found, backend.now()), () -> new byte[0], 0, 0, false, deadline)))
                .orElse(new Outcome.Done("gone"));
        return new Checked(entry.time(Lane.AT), order, outcome);
    }

    private record Checked(Instant openedAt, Optional<Order> order, Outcome outcome) {
        Duration pause() {
            return outcome instanceof Outcome.Failed failed
                    ? Durations.max(failed.retryAfter(), Duration.ZERO)
                    : Duration.ZERO;
        }
    }
}
