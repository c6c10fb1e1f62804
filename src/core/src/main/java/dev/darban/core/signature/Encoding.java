package dev.darban.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;

/** How a signature or a token is written. */
public enum Encoding {
    HEX,
    BASE64,
    TEXT;

    String encode(byte[] bytes) {
        return switch (this) {
            case HEX -> HexFormat.of().formatHex(bytes);
            case BASE64 -> Base64.getEncoder().encodeToString(bytes);
            case TEXT -> new String(bytes, UTF_8);
        };
    }

    Optional<byte[]> decode(String text) {
        try {
            return Optional.of(
                    switch (this) {
                        case HEX -> HexFormat.of().parseHex(text);
                        case BASE64 -> Base64.getDecoder().decode(text);
                        case TEXT -> text.getBytes(UTF_8);
                    });
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }
}
