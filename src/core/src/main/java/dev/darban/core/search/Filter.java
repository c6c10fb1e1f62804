package dev.darban.core.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobKind;
import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.job.SendState;
import dev.darban.core.text.Json;
import dev.darban.core.text.TypePatterns;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What an operator is looking for. Whatever is left empty matches everything.
 *
 * @param destination with one, the states are those of the event's send to it
 * @param content tests of what the job says, which an erased one never passes
 */
public record Filter(
        Set<JobState> states,
        Optional<String> source,
        Optional<TypePatterns> types,
        Optional<Instant> since,
        Optional<Instant> until,
        Optional<String> destination,
        List<ContentTest> content) {

    public static final Filter NONE = new Filter(
            Set.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            List.of());

    public Filter where(ContentTest test) {
        return new Filter(
                states,
                source,
                types,
                since,
                until,
                destination,
                Stream.concat(content.stream(), Stream.of(test)).toList());
    }

    public Filter between(Optional<Instant> from, Optional<Instant> to) {
        return new Filter(states, source, types, from, to, destination, content);
    }

    public Filter inStates(JobState... others) {
        return new Filter(Set.of(others), source, types, since, until, destination, content);
    }

    public Filter forDestination(String name) {
        return new Filter(states, source, types, since, until, Optional.of(name), content);
    }

    /** The states that a matching job can be in. An event is pending if any send is, and dead only if none is. */
    public Set<JobState> jobStates() {
        Set<JobState> possible = states.isEmpty() ? EnumSet.allOf(JobState.class) : EnumSet.copyOf(states);
        if (destination.isPresent()) {
            boolean hasFinished = possible.contains(JobState.DONE) || possible.contains(JobState.IGNORED);
            possible.addAll(
                    hasFinished ? Set.of(JobState.PENDING, JobState.DEAD, JobState.DONE) : Set.of(JobState.PENDING));
        }
        return possible;
    }

    /** Whether the index alone cannot decide. */
    boolean needsJob() {
        return destination.isPresent() || !content.isEmpty();
    }

    /** As far as the index can tell. */
    boolean matches(JobSummary job) {
        return jobStates().contains(job.state())
                && source.map(job.source()::equalsIgnoreCase).orElse(true)
                && types.map(patterns -> patterns.matches(job.type())).orElse(true)
                && since.filter(job.createdAt()::isBefore).isEmpty()
                && until.filter(job.createdAt()::isAfter).isEmpty();
    }

    boolean matches(Job job, Function<Job, byte[]> payload) {
        boolean isRouted = destination
                .map(name -> Optional.ofNullable(SendState.of(job).get(name))
                        .filter(send -> states.isEmpty() || states.contains(send.eventState()))
                        .isPresent())
                .orElse(true);
        return matches(JobSummary.of(job))
                && isRouted
                && (content.isEmpty() || (!job.header().isErased() && says(job, payload.apply(job))));
    }

    /** The filter for a second pass, if the first has called for one. */
    Optional<Filter> followUp() {
        List<ContentTest> next =
                content.stream().map(test -> test.followUp().orElse(test)).toList();
        return next.equals(content)
                ? Optional.empty()
                : Optional.of(new Filter(states, source, types, since, until, destination, next));
    }

    private boolean says(Job job, byte[] payload) {
        if (JobKind.EVENT.owns(job.id())) {
            JsonNode event = Json.readTrusted(payload);
            return content.stream().allMatch(test -> test.matches(event));
        }
        String body = new String(payload, UTF_8);
        return content.stream().allMatch(test -> test.matchesRaw(body));
    }
}
