package dev.darban.core.search;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.delivery.Deliveries;
import dev.darban.core.event.Events;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobKind;
import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.job.Jobs;
import dev.darban.core.table.Aliases;
import dev.darban.core.table.Table;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds events, and the deliveries and checks that are stuck or dead, through keys and indexes alone. */
public record Search(Table table, Jobs jobs, InstantSource clock) {
    private static final int THREADS = 16;

    /** Newest first, and read only as far as the stream is. */
    public Stream<JobSummary> list(Filter filter, int wanted) {
        boolean narrowed = filter.source().isPresent() || filter.types().isPresent() || filter.needsJob();
        Stream<JobSummary> listed = jobs.newestFirst(
                        filter.jobStates(),
                        filter.since().orElse(Instant.EPOCH),
                        filter.until().orElse(clock.instant().plus(Duration.ofDays(1))),
                        narrowed ? Integer.MAX_VALUE : wanted)
                .filter(filter::matches)
                .filter(job -> !JobKind.CHECK.owns(job.id()) || !job.reason().isEmpty());
        return filter.needsJob()
                ? Parallel.mapAhead(
                                listed,
                                THREADS,
                                job -> jobs.find(job.id())
                                        .filter(found -> filter.matches(found, jobs::payload))
                                        .map(JobSummary::of))
                        .flatMap(Optional::stream)
                : listed;
    }

    /** @param text an id, a correlation id, a provider's own id or an order's reference */
    public List<JobSummary> find(String text, Filter filter) {
        Optional<Job> named = jobs.find(text);
        Set<String> ids = new LinkedHashSet<>(Aliases.find(table, text));
        List<String> events = named.filter(job -> JobKind.DELIVERY.owns(job.id()) && job.state() == JobState.DONE)
                .map(this::eventsOf)
                .orElse(List.of());
        ids.addAll(events);
        if (named.isPresent() && events.isEmpty()) {
            ids.add(text);
        }
        return Parallel.map(
                        List.copyOf(ids),
                        THREADS,
                        id -> jobs.find(id).filter(job -> filter.matches(job, jobs::payload)))
                .stream()
                .flatMap(Optional::stream)
                .map(JobSummary::of)
                .sorted(Comparator.comparing(JobSummary::createdAt).reversed())
                .toList();
    }

    public Optional<JobDetails> details(String id) {
        return jobs.find(id).map(job -> {
            byte[] payload = jobs.payload(job);
            return JobKind.DELIVERY.owns(id)
                    ? new JobDetails(job, Optional.empty(), Optional.of(payload))
                    : new JobDetails(
                            job,
                            Optional.of(payload)
                                    .filter(bytes -> bytes.length > 0)
                                    .map(Json::readTrusted),
                            Optional.of(job.header().correlationId())
                                    .filter(JobKind.DELIVERY::owns)
                                    .flatMap(jobs::find)
                                    .map(jobs::payload));
        });
    }

    /** Splitting again costs no index, and also finds the events that an earlier delivery created. */
    private List<String> eventsOf(Job delivery) {
        try {
            return Parallel.map(
                    Deliveries.facts(delivery.header(), jobs.payload(delivery)),
                    THREADS,
                    fact -> Events.idOf(fact, delivery.header().source(), jobs));
        } catch (UnreadableException e) {
            return List.of();
        }
    }
}
