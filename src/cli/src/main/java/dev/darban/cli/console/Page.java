package dev.darban.cli.console;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A screenful of a list. It starts after a row, and not after a number of rows, so rows that come and go shift nothing.
 *
 * @param older the next page's query, or empty on the last page
 */
public record Page<T>(List<T> rows, String older) {
    static final int ROWS = 50;

    /** Reads the stream only as far as it must. */
    static <T> Page<T> of(Stream<T> newestFirst, Function<T, Cursor> position, Form form) {
        Optional<Cursor> after = Cursor.in(form);
        TreeMap<Cursor, T> rows = new TreeMap<>();
        for (Iterator<T> rest = newestFirst.iterator(); rest.hasNext(); ) {
            T row = rest.next();
            Cursor at = position.apply(row);
            if (rows.size() > ROWS && at.millis() < rows.lastKey().millis()) {
                break;
            }
            if (after.map(start -> at.compareTo(start) > 0).orElse(true)) {
                rows.put(at, row);
            }
        }
        List<T> shown = rows.values().stream().limit(ROWS).toList();
        return new Page<>(
                shown,
                rows.size() > ROWS
                        ? form.with(
                                        Cursor.FIELD,
                                        position.apply(shown.get(ROWS - 1)).text())
                                .query()
                        : "");
    }
}
