package dev.darban.core.table;

/**
 * Bytes as their head item holds them: inline, or as the name and number of their pieces.
 *
 * @param name empty if the bytes are inline
 */
@SuppressWarnings("ArrayRecordComponent")
public record Blob(boolean gzipped, byte[] inline, String name, int pieces) {

    public static Blob in(Item head) {
        return new Blob(head.has("gzip"), head.bytes("body"), head.text("blob"), (int) head.number("pieces"));
    }

    public Item addTo(Item head) {
        if (gzipped) {
            head.put("gzip", 1);
        }
        return pieces == 0 ? head.put("body", inline) : head.put("blob", name).put("pieces", pieces);
    }
}
