package dev.darban.core.job;

import dev.darban.core.table.Aliases;
import dev.darban.core.telemetry.Log;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * The part of a job that never changes.
 *
 * @param notes what this kind of job needs beside its payload
 */
public record JobHeader(
        String id,
        String source,
        String type,
        String correlationId,
        Instant createdAt,
        Aliases aliases,
        Map<String, String> notes) {

    public Optional<String> note(String name) {
        return Optional.ofNullable(notes.get(name));
    }

    /** Payments and order checks, which never queue behind other work. */
    public boolean isUrgent() {
        return type.startsWith("coinland.");
    }

    public Log describe(Log line) {
        return line.correlated(correlationId)
                .with("id", id)
                .with("source", source)
                .with("type", type);
    }
}
