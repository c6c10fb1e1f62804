package dev.darban.core.search;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.concurrent.Parallel;
import dev.darban.core.concurrent.Streams;
import dev.darban.core.delivery.ErasedDeliveries;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobKind;
import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.job.Jobs;
import dev.darban.core.table.Aliases;
import dev.darban.core.table.Table;
import dev.darban.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds events, and the deliveries and checks that are stuck or dead, through keys and indexes alone. */
public record Search(Table table, Jobs jobs, InstantSource clock) {
    private static final int THREADS = 16;
    private static final int BATCHES_AHEAD = 4;

    /** Newest first, and read only as far as the stream is. A contact's events under its other keys come last. */
    public Stream<JobSummary> list(Filter filter, int wanted) {
        return filter.needsJob() ? read(filter).map(JobSummary::of) : listed(filter, wanted);
    }

    /** As {@link #list}, but each job is read from the table. */
    public Stream<Job> read(Filter filter) {
        return Streams.followedBy(
                pass(filter), () -> filter.followUp().map(this::pass).orElseGet(Stream::empty));
    }

    /** @param text an id, a correlation id, a provider's own id or an order's reference */
    public List<JobSummary> find(String text, Filter filter) {
        return findJobs(text, filter).stream().map(JobSummary::of).toList();
    }

    /** Splitting a delivery again costs no index, and also finds the events that an earlier delivery created. */
    public List<Job> findJobs(String text, Filter filter) {
        Optional<Job> named = jobs.find(text);
        Set<String> ids = new LinkedHashSet<>(Aliases.find(table, text));
        List<String> events = named.filter(job -> JobKind.DELIVERY.owns(job.id()) && job.state() == JobState.DONE)
                .map(delivery -> ErasedDeliveries.eventsOf(delivery, jobs))
                .orElse(List.of());
        ids.addAll(events);
        if (named.isPresent() && events.isEmpty()) {
            ids.add(text);
        }
        return matching(ids.stream(), filter)
                .filter(job -> !JobKind.CHECK.owns(job.id())
                        || job.id().equals(text)
                        || !job.reason().isEmpty())
                .sorted(Comparator.comparing((Job job) -> job.header().createdAt())
                        .reversed())
                .toList();
    }

    public Optional<JobDetails> details(String id) {
        return jobs.find(id).map(job -> {
            Optional<Job> delivery = JobKind.DELIVERY.owns(id)
                    ? Optional.of(job)
                    : Optional.of(job.header().correlationId())
                            .filter(JobKind.DELIVERY::owns)
                            .flatMap(jobs::find);
            return new JobDetails(
                    job,
                    event(job),
                    delivery.filter(found -> !found.header().isErased()).map(jobs::payload));
        });
    }

    /** Empty for a job that is no event. */
    public Optional<JsonNode> event(Job job) {
        return Optional.of(job)
                .filter(found -> JobKind.EVENT.owns(found.id()))
                .map(jobs::payload)
                .map(Json::readTrusted);
    }

    private Stream<Job> pass(Filter filter) {
        return matching(listed(filter, Integer.MAX_VALUE).map(JobSummary::id), filter);
    }

    private Stream<Job> matching(Stream<String> ids, Filter filter) {
        return Parallel.mapAhead(
                        Streams.inBatches(ids, Table.MAX_BATCH), BATCHES_AHEAD, batch -> matching(batch, filter))
                .flatMap(List::stream);
    }

    /** A payload in pieces takes calls of its own, which are made side by side. */
    private List<Job> matching(List<String> batch, Filter filter) {
        List<Job> found = jobs.findAll(batch);
        boolean hasPieces = found.stream().anyMatch(job -> job.payload().pieces() > 0);
        Function<Job, Optional<Job>> test = job -> Optional.of(job).filter(each -> filter.matches(each, jobs::payload));
        return (hasPieces
                        ? Parallel.map(found, THREADS / BATCHES_AHEAD, test).stream()
                        : found.stream().map(test))
                .flatMap(Optional::stream)
                .toList();
    }

    private Stream<JobSummary> listed(Filter filter, int wanted) {
        boolean narrowed = filter.source().isPresent() || filter.types().isPresent();
        return jobs.newestFirst(
                        filter.jobStates(),
                        filter.since().orElse(Instant.EPOCH),
                        filter.until().orElse(clock.instant().plus(Duration.ofDays(1))),
                        narrowed ? Integer.MAX_VALUE : wanted)
                .filter(filter::matches)
                .filter(job -> !JobKind.CHECK.owns(job.id()) || !job.reason().isEmpty());
    }
}
