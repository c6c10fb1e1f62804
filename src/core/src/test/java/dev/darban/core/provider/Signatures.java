package dev.darban.core.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs with the JDK alone, as a vendor's guide would. */
final class Signatures {
    private Signatures() {}

    /** @param form such as {@code SHA256 hex} */
    static String hmac(String form, String key, String text) {
        try {
            Mac mac = Mac.getInstance("Hmac" + form.replaceFirst(" .*", ""));
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), mac.getAlgorithm()));
            byte[] digest = mac.doFinal(text.getBytes(UTF_8));
            return form.endsWith("hex")
                    ? HexFormat.of().formatHex(digest)
                    : Base64.getEncoder().encodeToString(digest);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Reads {@code a: 1 + b: 2}. */
    static Map<String, String> pairs(String text) {
        return Stream.of(text.split(" \\+ ", -1))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split(": ", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }
}
