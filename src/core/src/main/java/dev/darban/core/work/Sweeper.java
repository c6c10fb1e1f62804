package dev.darban.core.work;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.table.Item;
import dev.darban.core.table.Lane;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import dev.darban.core.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Queues again whatever is unfinished and overdue, so that the table alone is enough to recover. */
public final class Sweeper {
    private static final String PLACE = "place_sweep";
    private static final int BATCH = 256;
    private static final int THREADS = 16;
    private static final int MAX_PATIENCE = 30;

    private final Backend backend;

    public Sweeper(Backend backend) {
        this.backend = backend;
    }

    /** Does at least one batch, stops at the deadline, and goes on from there the next time. */
    public void sweep(Instant deadline) {
        Instant now = backend.now();
        Instant place =
                backend.table().get(PLACE).map(item -> item.time("from")).orElse(Instant.EPOCH);
        Instant overdue = now.minus(backend.settings().get().sweepAfter());
        Iterator<Item> entries = pendingSince(place).iterator();
        List<String> batch = new ArrayList<>();
        Instant reached = place;
        long queued = 0;
        do {
            batch.clear();
            for (int read = 0; read < BATCH && entries.hasNext(); read++) {
                Item entry = entries.next();
                reached = entry.time(Lane.AT);
                if (entry.time(JobItem.SWEEP_AT).isBefore(overdue)) {
                    batch.add(entry.key());
                }
            }
            queued += Collections.frequency(Parallel.map(batch, THREADS, id -> requeue(id, overdue)), true);
        } while (entries.hasNext() && (backend.now().isBefore(deadline) || reached.equals(place)));
        Instant nextPlace = entries.hasNext() ? reached : Instant.EPOCH;
        if (!nextPlace.equals(place)) {
            backend.table().overwrite(Item.keyed(PLACE).put("from", nextPlace));
        }
        backend.blobs().collect(deadline);
        report(queued, now);
    }

    private Stream<Item> pendingSince(Instant from) {
        return State.PENDING.lane().oldestFirst(backend.table(), from, backend.now());
    }

    /** Waits longer each time, because a job may be overdue only for the length of the queue. */
    private boolean requeue(String id, Instant overdue) {
        Instant now = backend.now();
        Job job = backend.jobs().find(id).orElse(null);
        if (job == null
                || !(job.status() instanceof Status.Pending pending)
                || pending.isLeased(now)
                || !pending.sweepAt().isBefore(overdue)) {
            return false;
        }
        Duration patience = Durations.min(
                Duration.between(pending.availableAt(), now),
                Duration.between(overdue, now).multipliedBy(MAX_PATIENCE));
        backend.queue().send(id);
        backend.jobs().save(job.with(pending.sweptAt(now.plus(patience)), job.ledger()));
        job.label().describe(Log.step("job.requeued")).write();
        return true;
    }

    private void report(long queued, Instant now) {
        long age = pendingSince(Instant.EPOCH)
                .findFirst()
                .map(oldest ->
                        Math.max(0, Duration.between(oldest.time(Lane.AT), now).toSeconds()))
                .orElse(0L);
        Log.step("sweep.done")
                .with("requeued", queued)
                .count(Metric.SWEEPS)
                .measure(Metric.OLDEST_UNFINISHED, age)
                .write();
    }
}
