package dev.darban.core.event;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.delivery.Deliveries;
import dev.darban.core.table.Aliases;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import dev.darban.core.work.Backend;
import dev.darban.core.work.Job;
import dev.darban.core.work.Kind;
import dev.darban.core.work.State;
import dev.darban.core.work.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds events, and the deliveries and checks that are stuck or dead, through keys and indexes alone. */
public record Search(Backend backend) {
    private static final int THREADS = 16;

    /** Newest first, and read only as far as the stream is. */
    public Stream<Summary> list(Filter filter, int wanted) {
        boolean narrowed = filter.source().isPresent() || filter.types().isPresent();
        return backend.jobs()
                .newestFirst(
                        filter.states().isEmpty() ? EnumSet.allOf(State.class) : filter.states(),
                        filter.since().orElse(Instant.EPOCH),
                        filter.until().orElse(backend.now().plus(Duration.ofDays(1))),
                        narrowed ? Integer.MAX_VALUE : wanted)
                .filter(filter::matches)
                .filter(job -> !Kind.CHECK.owns(job.id()) || !job.reason().isEmpty());
    }

    /** @param text an id, a correlation id, a provider's own id or an order's reference */
    public List<Summary> find(String text, Filter filter) {
        Optional<Job> named = backend.jobs().find(text);
        Set<String> ids = new LinkedHashSet<>(Aliases.find(backend.table(), text));
        List<String> events = named.filter(job -> Kind.DELIVERY.owns(job.id()) && job.state() == State.DONE)
                .map(this::eventsOf)
                .orElse(List.of());
        ids.addAll(events);
        if (named.isPresent() && events.isEmpty()) {
            ids.add(text);
        }
        return Parallel.map(List.copyOf(ids), THREADS, backend.jobs()::find).stream()
                .flatMap(Optional::stream)
                .map(Summary::of)
                .filter(filter::matches)
                .sorted(Comparator.comparing(Summary::createdAt).reversed())
                .toList();
    }

    public Optional<Story> story(String id) {
        return backend.jobs().find(id).map(job -> {
            byte[] payload = backend.jobs().payload(job);
            return Kind.DELIVERY.owns(id)
                    ? new Story(job, Optional.empty(), Optional.of(payload))
                    : new Story(
                            job,
                            Optional.of(payload)
                                    .filter(bytes -> bytes.length > 0)
                                    .map(Json::readTrusted),
                            Optional.of(job.label().correlationId())
                                    .filter(Kind.DELIVERY::owns)
                                    .flatMap(backend.jobs()::find)
                                    .map(backend.jobs()::payload));
        });
    }

    /** Splitting again costs no index, and also finds the events that an earlier delivery created. */
    private List<String> eventsOf(Job delivery) {
        try {
            return Deliveries.facts(delivery.label(), backend.jobs().payload(delivery)).stream()
                    .map(fact -> fact.eventId(delivery.label().source()))
                    .toList();
        } catch (UnreadableException e) {
            return List.of();
        }
    }
}
