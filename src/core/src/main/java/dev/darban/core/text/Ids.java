package dev.darban.core.text;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;

/** Makes ids of 128 bits, written as 32 hex digits. */
public final class Ids {
    private static final int BYTES = 16;

    private Ids() {}

    public static String hash(String... parts) {
        return hash(List.of(parts), new byte[0]);
    }

    /** Each part is hashed behind its length, so moving text from one part to the next changes the id. */
    public static String hash(List<String> parts, byte[] tail) {
        MessageDigest digest = sha256();
        digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(parts.size()).array());
        for (String part : parts) {
            ByteBuffer chars = ByteBuffer.allocate(Integer.BYTES + Character.BYTES * part.length());
            chars.putInt(part.length()).asCharBuffer().put(part);
            digest.update(chars.array());
        }
        return HexFormat.of().formatHex(digest.digest(tail), 0, BYTES);
    }

    /** Unguessable. */
    public static String random() {
        byte[] bytes = new byte[BYTES];
        new SecureRandom().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
