package dev.darban.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.core.settings.Secret;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Locale;

/** How a secret's text becomes an HMAC key. */
public enum KeyFormat {
    TEXT,
    /** Standard Webhooks: base64, after an optional {@code whsec_}. */
    WHSEC,
    HEX,
    /** The text without white space around it. */
    TRIMMED,
    /** The text with HTML's five special characters decoded, as WordPress does. */
    HTML;

    private static final String PREFIX = "whsec_";

    /** A secret of 256 bits that is valid in every format but hex. */
    public static Secret generate() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        return new Secret(PREFIX + Base64.getEncoder().encodeToString(key));
    }

    /** @throws IllegalArgumentException if the secret does not have this format */
    public byte[] bytes(Secret secret) {
        String text = secret.reveal();
        return switch (this) {
            case TEXT -> text.getBytes(UTF_8);
            case TRIMMED -> decoded(Encoding.TEXT, text.strip(), "must not be blank");
            case HEX -> decoded(Encoding.HEX, text.strip(), "must be hex digits");
            case WHSEC ->
                decoded(
                        Encoding.BASE64,
                        text.strip().substring(text.strip().startsWith(PREFIX) ? PREFIX.length() : 0),
                        "must be whsec_ followed by base64");
            case HTML ->
                text.replace("&lt;", "<")
                        .replace("&gt;", ">")
                        .replace("&quot;", "\"")
                        .replaceAll("&#0*39;", "'")
                        .replace("&amp;", "&")
                        .getBytes(UTF_8);
        };
    }

    /** As {@code KEY_FORMAT} names it. */
    String label() {
        return this == WHSEC ? "base64" : name().toLowerCase(Locale.ROOT);
    }

    private static byte[] decoded(Encoding encoding, String text, String problem) {
        return encoding.decode(text)
                .filter(key -> key.length > 0)
                .orElseThrow(() -> new IllegalArgumentException(problem));
    }
}
