package dev.darban.core.table;

import java.time.Instant;
import java.util.Optional;

/** What a stored piece, or the record of a blob's pieces, says of where it belongs. */
public record Piece(String key, String headKey, String blob, Instant writtenAt) {
    static final String PREFIX = "pce_";
    static final String HEAD = "head";
    static final String BLOB = "of";
    static final String WRITTEN = "written";

    /** Empty for any other item, and for a piece that expires by itself. */
    public static Optional<Piece> in(Item item) {
        return Optional.of(item)
                .filter(found -> found.key().startsWith(PREFIX) && found.has(HEAD))
                .map(found -> new Piece(found.key(), found.text(HEAD), found.text(BLOB), found.time(WRITTEN)));
    }

    /** The head, if it still names this piece. */
    public Optional<Item> head(Table table) {
        return table.get(headKey).filter(head -> Blob.in(head).name().equals(blob));
    }
}
