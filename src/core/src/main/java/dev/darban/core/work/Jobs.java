package dev.darban.core.work;

import dev.darban.core.table.Blobs;
import dev.darban.core.table.Item;
import dev.darban.core.table.Lane;
import dev.darban.core.table.Table;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;

/** The jobs in the table. */
public final class Jobs {
    private final Table table;
    private final Blobs blobs;

    public Jobs(Table table, Blobs blobs) {
        this.table = table;
        this.blobs = blobs;
    }

    /** A job that is ready to be saved. The pieces of a large payload are stored at once, so the head comes last. */
    public Job draft(Label label, byte[] payload, Instant due) {
        return Job.fresh(label, blobs.store(label.id(), payload), due);
    }

    public Optional<Job> find(String id) {
        return Kind.of(id).flatMap(kind -> table.get(id)).map(JobItem::read);
    }

    /** Empty if another writer got there first: since this job was read or, for a new one, at all. */
    public Optional<Job> save(Job job) {
        Item item = JobItem.write(job);
        return table.put(item, job.stamp())
                ? Optional.of(new Job(job.label(), job.payload(), job.status(), job.ledger(), item.stamp()))
                : Optional.empty();
    }

    /** Saves a new job, even over an earlier copy, unless a worker has picked that copy up. */
    public boolean offer(Job job) {
        return table.putUnlessItHas(JobItem.write(job), JobItem.TASKS);
    }

    /** Leaves to the sweeper a job that this correlation id started, if its first run ended with no outcome. */
    public void list(String id, String correlationId) {
        Job job = find(id).orElse(null);
        if (job != null
                && job.status() instanceof Status.Pending pending
                && !pending.isListed()
                && job.label().correlationId().equals(correlationId)
                && save(job.with(pending.sweptAt(pending.due()), job.ledger())).isEmpty()) {
            list(id, correlationId);
        }
    }

    public byte[] payload(Job job) {
        return blobs.load(job.payload());
    }

    /** Unfinished and dead jobs of every kind, and finished events. */
    public Stream<Summary> newestFirst(Collection<State> states, Instant from, Instant to, int wanted) {
        return Lane.newestFirst(table, states.stream().map(State::lane).toList(), from, to, wanted)
                .map(JobItem::summary);
    }

    Job withPayload(Job job, byte[] payload) {
        return job.with(blobs.store(job.id(), payload));
    }
}
