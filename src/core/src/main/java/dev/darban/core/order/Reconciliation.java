package dev.darban.core.order;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.runner.Outcome;
import dev.darban.core.runner.Task;
import dev.darban.core.table.Item;
import dev.darban.core.table.Lane;
import dev.darban.core.table.Table;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import dev.darban.core.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Checks the unpaid orders of the last 30 days, once a day, a part on each tick. It asks Coinland itself rather than
 * queueing every order, so that one 429 pauses the whole pass and an outage cannot flood the queue.
 */
public record Reconciliation(
        Table table, OrderBook book, OrderCheck orderCheck, CheckScheduler checks, InstantSource clock) {
    private static final Duration EVERY = Duration.ofDays(1);
    private static final Duration LONGEST_PAUSE = Duration.ofHours(6);
    private static final Duration AFTER_OUTAGE = Duration.ofSeconds(30);
    private static final int BATCH = 16;
    /** After this many, the fault is taken to lie with the batch's own orders. */
    private static final int MAX_STALLS = 10;

    /** Starts no batch after the deadline, the first aside. */
    public void proceed(Instant deadline) {
        Instant now = clock.instant();
        Optional<Item> stored = ReconciliationProgress.stored(table);
        Optional<ReconciliationProgress> earlier = stored.map(ReconciliationProgress::read);
        ReconciliationProgress progress = earlier.filter(
                        last -> last.running() || now.isBefore(last.startedAt().plus(EVERY)))
                .orElseGet(() -> ReconciliationProgress.following(earlier, now));
        if (progress.running() && !now.isBefore(progress.pausedUntil())) {
            progress = walk(progress, deadline);
            // A pass that was requested meanwhile wins.
            table.put(progress.write(), stored.map(Item::stamp).orElse(""));
            Log.step(progress.running() ? "reconcile.progress" : "reconcile.done")
                    .with("checked", progress.checked())
                    .with("handed_over", progress.handedOver())
                    .write();
        }
        Log.step("reconcile.age")
                .measure(
                        Metric.RECONCILIATION_AGE,
                        Duration.between(progress.finishedAt(), clock.instant()).toSeconds())
                .write();
    }

    private ReconciliationProgress walk(ReconciliationProgress start, Instant deadline) {
        Iterator<Item> entries =
                book.oldestFirst(OrderBook.UNPAID, start.cursor()).iterator();
        ReconciliationProgress progress = start;
        while (entries.hasNext()) {
            List<Item> batch = new ArrayList<>();
            while (batch.size() < BATCH && entries.hasNext()) {
                batch.add(entries.next());
            }
            ReconciliationProgress before = progress;
            progress = after(before, Parallel.map(batch, BATCH, entry -> check(entry, deadline)));
            boolean outOfTime = !clock.instant().isBefore(deadline)
                    && progress.cursor().isAfter(start.cursor())
                    && entries.hasNext();
            if (outOfTime || !progress.pausedUntil().equals(before.pausedUntil())) {
                return progress;
            }
        }
        return progress.finished(clock.instant());
    }

    /** An order that could not be checked is handed to a job of its own, which retries. */
    private ReconciliationProgress after(ReconciliationProgress progress, List<Checked> batch) {
        Instant now = clock.instant();
        List<Checked> answered =
                batch.stream().takeWhile(each -> each.pause().isZero()).toList();
        if (answered.stream()
                                .filter(each -> each.outcome() instanceof Outcome.Failed)
                                .count()
                        == BATCH
                && progress.stalls() < MAX_STALLS) {
            return progress.paused(now.plus(AFTER_OUTAGE), progress.stalls() + 1);
        }
        List<Order> left = answered.stream()
                .filter(each -> !(each.outcome() instanceof Outcome.Done))
                .flatMap(each -> each.order().stream())
                .toList();
        left.forEach(checks::request);
        Instant cursor = batch.get(Math.min(answered.size(), batch.size() - 1)).openedAt();
        ReconciliationProgress advanced = progress.advanced(cursor, answered.size() - left.size(), left.size());
        Duration pause = Collections.max(batch.stream().map(Checked::pause).toList());
        return pause.isZero() ? advanced : advanced.paused(now.plus(Durations.min(pause, LONGEST_PAUSE)), 0);
    }

    private Checked check(Item entry, Instant deadline) {
        Optional<Order> order = book.listed(entry);
        Outcome outcome = order.map(found -> orderCheck.check(new Task.Input(
                        CheckScheduler.header(found, clock.instant()),
                        () -> new byte[0],
                        0,
                        false,
                        0,
                        false,
                        deadline)))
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
