package dev.darban.core.work;

import dev.darban.core.table.Aliases;
import dev.darban.core.table.Blob;
import dev.darban.core.table.Item;
import dev.darban.core.table.Lane;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A job's form in the table, as docs/storage.md describes it. */
final class JobItem {
    /** Present once a worker has claimed the job. */
    static final String TASKS = "tasks";

    static final String SWEEP_AT = "sweepAt";

    private JobItem() {}

    static Item write(Job job) {
        Label label = job.label();
        Item item = Item.keyed(label.id())
                .put("source", label.source())
                .put("type", label.type())
                .put("correlation", label.correlationId())
                .put(Lane.AT, label.createdAt())
                .put("notes", label.notes())
                .put("state", job.state().label())
                .put("reason", job.status().reason());
        label.aliases().addTo(item);
        job.payload().addTo(item);
        write(job.ledger(), item);
        if (job.status() instanceof Status.Pending pending) {
            item.put("due", pending.due()).put(SWEEP_AT, pending.sweepAt()).put("carrier", pending.carrier());
            pending.leaseEnd().ifPresent(end -> item.put("lease", end));
        } else if (job.status() instanceof Status.Finished finished) {
            item.expiring(finished.expiry());
        }
        // Only events are listed once they have finished, which saves the others an index write.
        boolean listed = job.status() instanceof Status.Pending pending
                ? pending.isListed()
                : Kind.EVENT.owns(job.id()) || job.state() == State.DEAD;
        return listed ? job.state().lane().add(item, label.createdAt()) : item;
    }

    static Job read(Item item) {
        Label label = new Label(
                item.key(),
                item.text("source"),
                item.text("type"),
                item.text("correlation"),
                item.time(Lane.AT),
                Aliases.in(item),
                item.texts("notes"));
        return new Job(label, Blob.in(item), status(item), ledger(item), item.stamp());
    }

    static Summary summary(Item entry) {
        return new Summary(
                entry.key(),
                State.of(Lane.nameOf(entry)),
                entry.text("source"),
                entry.text("type"),
                entry.text("correlation"),
                entry.time(Lane.AT),
                entry.text("reason"));
    }

    private static void write(Ledger ledger, Item item) {
        if (ledger.round() > 0) {
            item.put("round", ledger.round());
        }
        if (ledger.interruptions() > 0) {
            item.put("interruptions", ledger.interruptions());
        }
        item.put(TASKS, ledger.tallies().entrySet().stream().map(JobItem::write).toList());
        item.put("history", ledger.history().stream().map(JobItem::write).toList());
    }

    private static Item write(Map.Entry<String, Tally> task) {
        Tally tally = task.getValue();
        Item item = new Item()
                .put("name", task.getKey())
                .put("is", tally.standing().name())
                .put("tries", tally.attempts());
        return tally.is(Tally.Standing.DONE)
                ? item
                : item.put("due", tally.due()).put("place", tally.place());
    }

    private static Item write(Attempt attempt) {
        return new Item()
                .put("task", attempt.task())
                .put("at", attempt.at())
                .put("ok", attempt.succeeded() ? 1 : 0)
                .put("result", attempt.result())
                .put("detail", attempt.detail());
    }

    private static Status status(Item item) {
        State state = State.of(item.text("state"));
        return switch (state) {
            case PENDING ->
                new Status.Pending(
                        item.time("due"),
                        item.time(SWEEP_AT),
                        item.has("lease") ? Optional.of(item.time("lease")) : Optional.empty(),
                        item.text("carrier"),
                        item.text("reason"));
            case DONE, IGNORED ->
                new Status.Finished(state, item.text("reason"), item.expiry().orElseThrow());
            case DEAD -> new Status.Dead(item.text("reason"));
        };
    }

    private static Ledger ledger(Item item) {
        Map<String, Tally> tallies = new TreeMap<>();
        for (Item task : item.items(TASKS)) {
            tallies.put(
                    task.text("name"),
                    new Tally(
                            Tally.Standing.valueOf(task.text("is")), (int) task.number("tries"), task.time("due"), (int)
                                    task.number("place")));
        }
        List<Attempt> history = item.items("history").stream()
                .map(line -> new Attempt(
                        line.text("task"),
                        line.time("at"),
                        line.number("ok") == 1,
                        line.text("result"),
                        line.text("detail")))
                .toList();
        return new Ledger((int) item.number("round"), (int) item.number("interruptions"), tallies, history);
    }
}
