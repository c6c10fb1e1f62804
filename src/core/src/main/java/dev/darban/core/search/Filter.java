package dev.darban.core.search;

import dev.darban.core.job.Job;
import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.job.SendState;
import dev.darban.core.text.TypePatterns;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/**
 * What an operator is looking for. Whatever is left empty matches everything.
 *
 * @param destination with one, the states are those of the event's send to it
 */
public record Filter(
        Set<JobState> states,
        Optional<String> source,
        Optional<TypePatterns> types,
        Optional<Instant> since,
        Optional<Instant> until,
        Optional<String> destination) {

    public static final Filter NONE = new Filter(
            Set.of(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

    public Filter inStates(JobState... others) {
        return new Filter(Set.of(others), source, types, since, until, destination);
    }

    public Filter forDestination(String name) {
        return new Filter(states, source, types, since, until, Optional.of(name));
    }

    /** The states that a matching job can be in. An event is pending if any send is, and dead only if none is. */
    Set<JobState> jobStates() {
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
        return destination.isPresent();
    }

    /** As far as the index can tell. */
    boolean matches(JobSummary job) {
        return jobStates().contains(job.state())
                && source.map(job.source()::equalsIgnoreCase).orElse(true)
                && types.map(patterns -> patterns.matches(job.type())).orElse(true)
                && since.filter(job.createdAt()::isBefore).isEmpty()
                && until.filter(job.createdAt()::isAfter).isEmpty();
    }

    boolean matches(Job job) {
        return matches(JobSummary.of(job))
                && destination
                        .map(name -> Optional.ofNullable(SendState.of(job).get(name))
                                .filter(send -> states.isEmpty() || states.contains(send.eventState()))
                                .isPresent())
                        .orElse(true);
    }
}
