package dev.darban.core.table;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.text.Ids;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Stores bytes of any size for a head item. DynamoDB charges every update for the whole item, so large bytes go into
 * pieces that are written once, before their head. A piece has no expiry: it goes when its head no longer names it.
 */
public final class Blobs {
    private static final int MAX_PLAIN = 512;
    private static final int MAX_INLINE = 8 * 1024;
    private static final int MAX_INLINE_IN_HASTE = 64 * 1024;
    private static final int PIECE = 380 * 1024;
    private static final int WRITERS = 12;

    private final Table table;
    private final InstantSource clock;

    public Blobs(Table table, InstantSource clock) {
        this.table = table;
        this.clock = clock;
    }

    public Blob store(String headKey, byte[] bytes) {
        return store(headKey, bytes, MAX_INLINE);
    }

    /** For a caller whom a sender waits for: keeps more inline, which saves round trips and costs write units. */
    public Blob storeQuickly(String headKey, byte[] bytes) {
        return store(headKey, bytes, MAX_INLINE_IN_HASTE);
    }

    /** For a head whose every update changes these bytes, where pieces would save nothing and pile up. */
    public Blob storeInline(String headKey, byte[] bytes) {
        return store(headKey, bytes, PIECE);
    }

    /** For a head that is never updated and expires at this time, as its pieces then do. */
    public Blob storeUntil(byte[] bytes, Instant expiry) {
        return store(
                bytes,
                MAX_INLINE_IN_HASTE,
                (blob, packed) -> writePieces(blob, packed, piece -> piece.expiring(expiry)));
    }

    public byte[] load(Blob blob) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        packed.writeBytes(blob.inline());
        Parallel.map(
                        pieceKeys(blob.name(), blob.pieces()),
                        WRITERS,
                        key -> table.get(key)
                                .orElseThrow(() -> SdkException.create(key + " is missing from the table", null)))
                .forEach(piece -> packed.writeBytes(piece.bytes("body")));
        return blob.gzipped() ? gunzip(packed.toByteArray()) : packed.toByteArray();
    }

    /** For a blob that no head names any more. */
    public void delete(Blob blob) {
        Parallel.each(pieceKeys(blob.name(), blob.pieces()), WRITERS, table::delete);
    }

    static List<String> pieceKeys(String name, int pieces) {
        return IntStream.range(0, pieces)
                .mapToObj(number -> Piece.PREFIX + name + "_" + number)
                .toList();
    }

    /** The record goes first, so that no crash leaves a piece that the collector does not know of. */
    private Blob store(String headKey, byte[] bytes, int maxInline) {
        return store(bytes, maxInline, (blob, packed) -> {
            table.overwrite(PieceCollector.recordOf(blob, headKey, clock.instant()));
            writePieces(blob, packed, piece -> piece.put(Piece.HEAD, headKey).put(Piece.WRITTEN, clock.instant()));
        });
    }

    private static Blob store(byte[] bytes, int maxInline, BiConsumer<Blob, byte[]> writePieces) {
        boolean gzipped = bytes.length > MAX_PLAIN;
        byte[] packed = gzipped ? gzip(bytes) : bytes;
        if (packed.length <= maxInline) {
            return new Blob(gzipped, packed, "", 0, bytes.length);
        }
        Blob blob = new Blob(gzipped, new byte[0], Ids.random(), (packed.length + PIECE - 1) / PIECE, bytes.length);
        writePieces.accept(blob, packed);
        return blob;
    }

    private void writePieces(Blob blob, byte[] packed, UnaryOperator<Item> lifetime) {
        List<String> keys = pieceKeys(blob.name(), blob.pieces());
        Parallel.each(IntStream.range(0, blob.pieces()).boxed().toList(), WRITERS, number -> {
            byte[] part = Arrays.copyOfRange(packed, number * PIECE, Math.min(packed.length, (number + 1) * PIECE));
            table.overwrite(lifetime.apply(
                    Item.keyed(keys.get(number)).put(Piece.BLOB, blob.name()).put("body", part)));
        });
    }

    private static byte[] gzip(byte[] bytes) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (var gzip = new FastGzip(packed)) {
            gzip.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    private static byte[] gunzip(byte[] packed) {
        try (var gzip = new GZIPInputStream(new ByteArrayInputStream(packed), MAX_INLINE)) {
            return gzip.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A sender is waiting, so speed counts for more than size. */
    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream packed) throws IOException {
            super(packed, MAX_INLINE);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
