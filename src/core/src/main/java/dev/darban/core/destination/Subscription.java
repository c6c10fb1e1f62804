package dev.darban.core.destination;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.job.JobHeader;
import dev.darban.core.text.Expression;
import dev.darban.core.text.TypePatterns;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Which events a destination wants.
 *
 * @param sources none for all
 */
public record Subscription(TypePatterns types, Set<String> sources, Optional<Expression> filter) {

    /** Why the destination does not want events of this type and source; empty if that is up to its filter. */
    public Optional<String> exclusion(JobHeader event) {
        if (!types.matches(event.type())) {
            return Optional.of("its TYPES do not cover " + event.type());
        }
        return sources.isEmpty() || sources.contains(event.source())
                ? Optional.empty()
                : Optional.of("its SOURCES do not include " + event.source());
    }

    /** Reads the event only if there is a filter. */
    public boolean passesFilter(Supplier<JsonNode> event) throws Expression.FailedException {
        return filter.isEmpty() || filter.get().isTruthy(event.get());
    }
}
