package dev.darban.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.core.settings.Secret;
import java.security.SecureRandom;
import java.util.Base64;

/** How a secret's text becomes an HMAC key. */
public enum KeyFormat {
    TEXT,
    /** Standard Webhooks: base64, after an optional {@code whsec_}. */
    WHSEC;

    private static final String PREFIX = "whsec_";

    /** A secret of 256 bits that is valid in either format. */
    public static Secret generate() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        return new Secret(PREFIX + Base64.getEncoder().encodeToString(key));
    }

    /** @throws IllegalArgumentException if the secret does not have this format */
    public byte[] bytes(Secret secret) {
        if (this == TEXT) {
            return secret.reveal().getBytes(UTF_8);
        }
        String text = secret.reveal().strip();
        return Encoding.BASE64
                .decode(text.startsWith(PREFIX) ? text.substring(PREFIX.length()) : text)
                .filter(key -> key.length > 0)
                .orElseThrow(() -> new IllegalArgumentException("must be whsec_ followed by base64"));
    }

    boolean fits(Secret secret) {
        try {
            return bytes(secret).length > 0;
        } catch (IllegalArgumentException otherFormat) {
            return false;
        }
    }
}
