package dev.darban.core.table;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Bytes as their head item holds them: inline, or as the name and number of their pieces.
 *
 * @param name empty if the bytes are inline
 * @param size how many bytes there are once unpacked
 */
@SuppressWarnings("ArrayRecordComponent")
public record Blob(boolean gzipped, byte[] inline, String name, int pieces, int size) {
    /** Format 1 did not record the size of pieces, so they count as the largest body. */
    private static final int UNKNOWN_SIZE = 4 * 1024 * 1024;

    public static Blob in(Item head) {
        boolean gzipped = head.has("gzip");
        byte[] inline = head.bytes("body");
        int pieces = (int) head.number("pieces");
        int size = pieces == 0 ? sizeOf(inline, gzipped) : head.has("size") ? (int) head.number("size") : UNKNOWN_SIZE;
        return new Blob(gzipped, inline, head.text("blob"), pieces, size);
    }

    public Item addTo(Item head) {
        if (gzipped) {
            head.put("gzip", 1);
        }
        return pieces == 0
                ? head.put("body", inline)
                : head.put("blob", name).put("pieces", pieces).put("size", size);
    }

    /** Gzip ends with the size. */
    private static int sizeOf(byte[] inline, boolean gzipped) {
        return gzipped
                ? ByteBuffer.wrap(inline).order(ByteOrder.LITTLE_ENDIAN).getInt(inline.length - Integer.BYTES)
                : inline.length;
    }
}
