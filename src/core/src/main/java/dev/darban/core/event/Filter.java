package dev.darban.core.event;

import dev.darban.core.settings.TypePatterns;
import dev.darban.core.work.State;
import dev.darban.core.work.Summary;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** What an operator is looking for. Whatever is left empty matches everything. */
public record Filter(
        Set<State> states,
        Optional<String> source,
        Optional<TypePatterns> types,
        Optional<Instant> since,
        Optional<Instant> until) {
    public static final Filter NONE =
            new Filter(Set.of(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

    boolean matches(Summary job) {
        return (states.isEmpty() || states.contains(job.state()))
                && source.map(job.source()::equalsIgnoreCase).orElse(true)
                && types.map(patterns -> patterns.matches(job.type())).orElse(true)
                && since.filter(job.createdAt()::isBefore).isEmpty()
                && until.filter(job.createdAt()::isAfter).isEmpty();
    }
}
