package dev.darban.core.erase;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.concurrent.Parallel;
import dev.darban.core.delivery.ErasedDeliveries;
import dev.darban.core.destination.Event;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobHeader;
import dev.darban.core.job.JobKind;
import dev.darban.core.job.Jobs;
import dev.darban.core.queue.DeadLetters;
import dev.darban.core.replay.Discard;
import dev.darban.core.subject.Subjects;
import dev.darban.core.table.Blob;
import dev.darban.core.table.Blobs;
import dev.darban.core.table.Table;
import dev.darban.core.text.Json;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * Erases chosen jobs. The events themselves go last, since they are what a filter finds: an erase that was interrupted
 * therefore chooses them again, and finishes.
 */
public record Eraser(
        Table table,
        Blobs blobs,
        Jobs jobs,
        Subjects subjects,
        Discard discard,
        DeadLetters deadLetters,
        InstantSource clock) {
    private static final int THREADS = 16;

    /**
     * @param otherEvents those that only lost their copy of an erased message's state
     * @param left jobs that still hold the content, because a worker is at them or they have not become events
     */
    public record Report(long events, long deliveries, long states, long otherEvents, long pieces, Set<String> left) {}

    /** @param progress called for each item of the table that is read */
    public Report erase(List<String> ids, Runnable progress) {
        Redaction redaction = new Redaction();
        List<JobHeader> chosen = Parallel.map(
                        ids,
                        THREADS,
                        id -> jobs.find(id)
                                .filter(job -> !JobKind.CHECK.owns(id))
                                .map(job -> {
                                    if (JobKind.EVENT.owns(id)) {
                                        redaction.add(job.header().source(), Json.readTrusted(jobs.payload(job)));
                                    }
                                    return job.header();
                                }))
                .stream()
                .flatMap(Optional::stream)
                .toList();
        long states = Collections.frequency(
                Parallel.map(
                        List.copyOf(redaction.subjectKeys()),
                        THREADS,
                        key -> subjects.rewrite(key, fields -> redaction.applyTo(key, fields))),
                true);

        CopyScan copies = new CopyScan(table, jobs, new ErasedDeliveries(jobs, blobs, clock), redaction, chosen, clock);
        copies.run(progress);
        if (!copies.deadAndRedacted().isEmpty()) {
            deadLetters.tidy(copies.deadAndRedacted());
        }

        Set<String> left = new ConcurrentSkipListSet<>(copies.left());
        List<String> erased = Parallel.map(chosen, THREADS, header -> eraseOwn(header.id(), left)).stream()
                .flatMap(Optional::stream)
                .toList();
        long pieces = copies.deleteUnnamedPieces();
        if (deadLetters.count() > 0) {
            deadLetters.tidy();
        }
        long events = erased.stream().filter(JobKind.EVENT::owns).count();
        return new Report(
                events, copies.deliveries() + erased.size() - events, states, copies.otherEvents(), pieces, left);
    }

    /** What is still owed is given up first. Returns the id if this call erased the job. */
    private Optional<String> eraseOwn(String id, Set<String> left) {
        Job job = jobs.find(id).filter(found -> !found.header().isErased()).orElse(null);
        if (job == null) {
            return Optional.empty();
        }
        if (!mayHoldOthersEvents(job)) {
            discard.discard(id, Set.of());
        }
        JsonNode remains = JobKind.EVENT.owns(id) ? Event.envelope(job.header()).put("erased", true) : Json.array();
        Blob blob = blobs.store(id, Json.bytes(remains));
        Optional<Job> erased =
                jobs.update(id, latest -> latest.expiry().map(finished -> latest.erased(blob, clock.instant())));
        if (erased.isEmpty()) {
            left.add(id);
        }
        return erased.map(Job::id);
    }

    private boolean mayHoldOthersEvents(Job job) {
        return JobKind.DELIVERY.owns(job.id())
                && !ErasedDeliveries.eventsOf(job, jobs).isEmpty();
    }
}
