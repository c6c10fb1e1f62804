package dev.darban.cli.console;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;

/** A row's position in a list. The id orders the rows of one millisecond, which an index gives in no fixed order. */
record Cursor(long millis, String id) implements Comparable<Cursor> {
    static final String FIELD = "after";

    private static final Comparator<Cursor> NEWEST_FIRST =
            Comparator.comparingLong(Cursor::millis).reversed().thenComparing(Cursor::id);

    Cursor(Instant time, String id) {
        this(time.toEpochMilli(), id);
    }

    static Optional<Cursor> in(Form form) {
        String[] parts = form.verbatim(FIELD).split("_", 2);
        return parts.length == 2 && parts[0].matches("\\d{1,15}")
                ? Optional.of(new Cursor(Long.parseLong(parts[0]), parts[1]))
                : Optional.empty();
    }

    Instant time() {
        return Instant.ofEpochMilli(millis);
    }

    String text() {
        return millis + "_" + id;
    }

    @Override
    public int compareTo(Cursor other) {
        return NEWEST_FIRST.compare(this, other);
    }
}
