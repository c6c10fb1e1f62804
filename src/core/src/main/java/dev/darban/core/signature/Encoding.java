package dev.darban.core.signature;

import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;

/** How a digest is written in a header. */
public enum Encoding {
    HEX,
    BASE64;

    String encode(byte[] digest) {
        return this == HEX
                ? HexFormat.of().formatHex(digest)
                : Base64.getEncoder().encodeToString(digest);
    }

    Optional<byte[]> decode(String text) {
        try {
            return Optional.of(
                    this == HEX
                            ? HexFormat.of().parseHex(text)
                            : Base64.getDecoder().decode(text));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }
}
