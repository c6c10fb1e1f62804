package dev.darban.core.table;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.telemetry.Faults;
import dev.darban.core.text.Ids;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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
    private static final Lane PIECES = new Lane("piece");

    /** DynamoDB takes a few days to delete an expired head, and each look at a piece that stays costs a write. */
    private static final Duration NEXT_LOOK = Duration.ofDays(4);

    private final Table table;

    private final InstantSource clock;

    public Blobs(Table table, InstantSource clock) {
        this.table = table;
        this.clock = clock;
    }

    public Blob store(String headKey, byte[] bytes) {
        return store(bytes, MAX_INLINE, collectable(headKey));
    }

    /** For a caller whom a sender waits for: keeps more inline, which saves a round trip and costs write units. */
    public Blob storeQuickly(String headKey, byte[] bytes) {
        return store(bytes, MAX_INLINE_IN_HASTE, collectable(headKey));
    }

    /** For a head that is never updated and expires at this time, as its pieces then do. */
    public Blob storeUntil(byte[] bytes, Instant expiry) {
        return store(bytes, MAX_INLINE_IN_HASTE, piece -> piece.expiring(expiry));
    }

    /** For a blob that no head names any more. */
    public void delete(Blob blob) {
        Parallel.each(numbers(blob), WRITERS, number -> table.delete(key(blob, number)));
    }

    private UnaryOperator<Item> collectable(String headKey) {
        return piece -> PIECES.add(
                piece.put("head", headKey),
                clock.instant().plus(table.retention()).plus(NEXT_LOOK));
    }

    private Blob store(byte[] bytes, int maxInline, UnaryOperator<Item> lifetime) {
        boolean gzipped = bytes.length > MAX_PLAIN;
        byte[] packed = gzipped ? gzip(bytes) : bytes;
        if (packed.length <= maxInline) {
            return new Blob(gzipped, packed, "", 0, bytes.length);
        }
        Blob blob = new Blob(gzipped, new byte[0], Ids.random(), (packed.length + PIECE - 1) / PIECE, bytes.length);

        Parallel.each(numbers(blob), WRITERS, number -> {
            byte[] part = Arrays.copyOfRange(packed, number * PIECE, Math.min(packed.length, (number + 1) * PIECE));
            table.overwrite(lifetime.apply(
                    Item.keyed(key(blob, number)).put("of", blob.name()).put("body", part)));
        });
        return blob;
    }

    public byte[] load(Blob blob) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        packed.writeBytes(blob.inline());
        Parallel.map(
                        numbers(blob),
                        WRITERS,
                        number -> table.get(key(blob, number))
                                .orElseThrow(() ->
                                        SdkException.create(key(blob, number) + " is missing from the table", null)))
                .forEach(piece -> packed.writeBytes(piece.bytes("body")));
        return blob.gzipped() ? gunzip(packed.toByteArray()) : packed.toByteArray();
    }

    /** Deletes the pieces that no head names, until the deadline. */
    public void collect(Instant deadline) {
        Instant now = clock.instant();
        PIECES.oldestFirst(table, Instant.EPOCH, now)
                .takeWhile(entry -> clock.instant().isBefore(deadline))
                .forEach(entry -> Faults.contain(
                        "collect", () -> table.get(entry.key()).ifPresent(piece -> collect(piece, now))));
    }

    private void collect(Item piece, Instant now) {
        Optional<Item> head = table.get(piece.text("head"))
                .filter(found -> Blob.in(found).name().equals(piece.text("of")));
        if (head.isEmpty()) {
            table.delete(piece.key());
        } else {
            Instant headGoes = head.get().expiry().filter(now::isBefore).orElse(now);
            table.put(PIECES.add(piece, headGoes.plus(NEXT_LOOK)), piece.stamp());
        }
    }

    private static List<Integer> numbers(Blob blob) {
        return IntStream.range(0, blob.pieces()).boxed().toList();
    }

    private static String key(Blob blob, int number) {
        return "pce_" + blob.name() + "_" + number;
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
