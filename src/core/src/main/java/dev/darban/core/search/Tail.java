package dev.darban.core.search;

import dev.darban.core.concurrent.Lazy;
import dev.darban.core.concurrent.Parallel;
import dev.darban.core.event.Dispatch;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobHeader;
import dev.darban.core.job.JobKind;
import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.job.Jobs;
import dev.darban.core.text.Instants;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Follows a table's new events, and only reads it. An event is listed under the time at which its delivery came, and
 * can show long after that. So each pass looks back over what earlier ones have read, and unfinished work is followed
 * until it ends, however long that takes.
 */
public final class Tail {
    private static final Duration QUICK_LOOK_BACK = Duration.ofSeconds(10);
    private static final Duration THOROUGH_LOOK_BACK = Duration.ofMinutes(5);
    private static final Duration THOROUGH_EVERY = Duration.ofSeconds(10);
    private static final int THREADS = 16;

    private final Search search;
    private final Jobs jobs;
    private final Filter filter;
    private final Instant since;
    private final InstantSource clock;

    /** Those that have been handed out or can never match. */
    private final Map<String, Instant> settled = new HashMap<>();

    private Set<String> unfinished = Set.of();
    private Instant lastPass;
    private Instant lastThoroughPass = Instant.EPOCH;

    /** An event as a destination would get it. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Arrival(JobHeader header, byte[] json) {}

    /** Starts now, unless the filter has a start of its own. */
    public Tail(Search search, Filter filter) {
        this.search = search;
        this.jobs = search.jobs();
        this.clock = search.clock();
        since = filter.since().orElse(clock.instant());
        this.filter = filter.between(Optional.of(since), filter.until());
        lastPass = since;
    }

    /** Hands over each event that has not been handed over before, oldest first. A pass that throws can be repeated. */
    public void poll(Consumer<Arrival> consumer) {
        Instant start = clock.instant();
        boolean isThorough = !start.isBefore(lastThoroughPass.plus(THOROUGH_EVERY));
        Instant from = Instants.latest(
                since, isThorough ? lastThoroughPass.minus(THOROUGH_LOOK_BACK) : lastPass.minus(QUICK_LOOK_BACK));
        Filter byIndex = new Filter(
                Set.of(),
                filter.source(),
                Optional.empty(),
                Optional.of(from),
                filter.until(),
                Optional.empty(),
                List.of());
        List<JobSummary> found = new ArrayList<>(search.list(byIndex, 256).toList());
        Set<String> stillUnfinished = new HashSet<>();
        if (isThorough) {
            search.list(
                            byIndex.between(Optional.of(since), filter.until())
                                    .inStates(JobState.PENDING, JobState.DEAD),
                            256)
                    .peek(found::add)
                    .forEach(job -> stillUnfinished.add(job.id()));
            unfinished.stream()
                    .filter(id -> !stillUnfinished.contains(id) && !settled.containsKey(id))
                    .forEach(id -> found.addAll(search.find(id, Filter.NONE)));
        }
        List<JobSummary> events = found.stream()
                .filter(job -> JobKind.EVENT.owns(job.id()) && !settled.containsKey(job.id()))
                .filter(job ->
                        filter.types().map(types -> types.matches(job.type())).orElse(true))
                .sorted(Comparator.comparing(JobSummary::createdAt))
                .toList();
        Parallel.mapAhead(events.stream(), THREADS, event -> jobs.find(event.id()))
                .flatMap(Optional::stream)
                .forEach(job -> offer(job, consumer));
        lastPass = start;
        if (isThorough) {
            Set<String> listed = found.stream().map(JobSummary::id).collect(Collectors.toSet());
            settled.entrySet().removeIf(each -> each.getValue().isBefore(from) && !listed.contains(each.getKey()));
            unfinished = stillUnfinished;
            lastThoroughPass = start;
        }
    }

    /** An event that Coinland has not confirmed is never handed over, just as no destination gets it. */
    private void offer(Job job, Consumer<Arrival> consumer) {
        if (settled.containsKey(job.id())) {
            return;
        }
        boolean isReady = Dispatch.isReady(job);
        Supplier<byte[]> payload = Lazy.of(() -> jobs.payload(job));
        boolean matches = isReady && filter.matches(job, unused -> payload.get());
        if (matches) {
            consumer.accept(new Arrival(job.header(), payload.get()));
        }
        if (matches
                || job.expiry().isPresent()
                || (isReady && filter.states().isEmpty() && filter.destination().isEmpty())) {
            settled.put(job.id(), job.header().createdAt());
        }
    }
}
