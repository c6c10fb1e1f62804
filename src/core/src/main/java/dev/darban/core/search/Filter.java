package dev.darban.core.search;

import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.text.TypePatterns;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** What an operator is looking for. Whatever is left empty matches everything. */
public record Filter(
        Set<JobState> states,
        Optional<String> source,
        Optional<TypePatterns> types,
        Optional<Instant> since,
        Optional<Instant> until) {
    public static final Filter NONE =
            new Filter(Set.of(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

    public static Filter inState(JobState state) {
        return new Filter(Set.of(state), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());
    }

    boolean matches(JobSummary job) {
        return (states.isEmpty() || states.contains(job.state()))
                && source.map(job.source()::equalsIgnoreCase).orElse(true)
                && types.map(patterns -> patterns.matches(job.type())).orElse(true)
                && since.filter(job.createdAt()::isBefore).isEmpty()
                && until.filter(job.createdAt()::isAfter).isEmpty();
    }
}
