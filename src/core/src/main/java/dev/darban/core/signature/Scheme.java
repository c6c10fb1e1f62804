package dev.darban.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.core.http.Headers;
import dev.darban.core.settings.Secret;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * An HMAC signature scheme.
 *
 * @param signed what is signed: text with {@code {body}}, and perhaps {@code {timestamp}} and {@code {id}}
 */
public record Scheme(
        String algorithm,
        KeyFormat keyFormat,
        Field signature,
        Encoding encoding,
        String signed,
        Optional<Field> timestamp,
        Duration tolerance,
        Optional<Field> id) {

    public static final Duration FIVE_MINUTES = Duration.ofMinutes(5);

    private static final Pattern PIECE = Pattern.compile("\\{(?:body|timestamp|id)}|[^{]+|\\{");
    private static final Pattern SECONDS = Pattern.compile("\\d{1,15}");

    /** HMAC-SHA256 of the body alone, keyed with the secret's text. */
    public static Scheme sha256(Field signature, Encoding encoding) {
        return new Scheme(
                "HmacSHA256",
                KeyFormat.TEXT,
                signature,
                encoding,
                "{body}",
                Optional.empty(),
                FIVE_MINUTES,
                Optional.empty());
    }

    public Scheme signing(String signed, Field timestamp) {
        return new Scheme(algorithm, keyFormat, signature, encoding, signed, Optional.of(timestamp), tolerance, id);
    }

    public Scheme withId(Field id) {
        return new Scheme(algorithm, keyFormat, signature, encoding, signed, timestamp, tolerance, Optional.of(id));
    }

    public Scheme keyed(KeyFormat keyFormat) {
        return new Scheme(algorithm, keyFormat, signature, encoding, signed, timestamp, tolerance, id);
    }

    /**
     * Empty only if one of the secrets signed exactly these bytes, within the tolerance of now in either direction.
     * Digests are compared in constant time.
     */
    public Optional<Refusal> refusal(Headers headers, byte[] body, List<Secret> secrets, Instant now) {
        if (!missingHeaders(headers).isEmpty()) {
            return Optional.of(Refusal.MISSING_HEADER);
        }
        List<byte[]> offered = signature.values(headers).stream()
                .flatMap(text -> encoding.decode(text).stream())
                .toList();
        Optional<String> time = time(headers);
        if (offered.isEmpty() || (timestamp.isPresent() && time.isEmpty())) {
            return Optional.of(Refusal.MALFORMED_HEADER);
        }
        String signedId = id.flatMap(field -> field.whole(headers)).orElse("");
        boolean holds = secrets.stream()
                .map(secret -> digest(secret, signedId, time.orElse(""), body))
                .anyMatch(expected -> offered.stream().anyMatch(each -> MessageDigest.isEqual(expected, each)));
        if (!holds) {
            return Optional.of(Refusal.WRONG_SIGNATURE);
        }
        return signedAt(headers)
                .map(at -> at.getEpochSecond() - now.getEpochSecond())
                .filter(ahead -> Math.abs(ahead) > tolerance.toSeconds())
                .map(ahead -> ahead < 0 ? Refusal.TOO_OLD : Refusal.FROM_THE_FUTURE);
    }

    /** Whether some secret could make the request hold: its headers are whole, and its time is within the tolerance. */
    public boolean lacksOnlyItsSecret(Headers headers, byte[] body, Instant now) {
        return refusal(headers, body, List.of(), now).equals(Optional.of(Refusal.WRONG_SIGNATURE))
                && signedAt(headers)
                        .filter(at -> Math.abs(at.getEpochSecond() - now.getEpochSecond()) > tolerance.toSeconds())
                        .isEmpty();
    }

    /** The headers that a sender adds. More than one secret needs a scheme that lists signatures. */
    public Map<String, String> sign(String messageId, Instant at, byte[] body, List<Secret> secrets) {
        Map<String, String> headers = new LinkedHashMap<>();
        String time = Long.toString(at.getEpochSecond());
        id.ifPresent(field -> field.add(messageId, headers));
        timestamp.ifPresent(field -> field.add(time, headers));
        secrets.forEach(secret -> signature.add(encoding.encode(digest(secret, messageId, time, body)), headers));
        return headers;
    }

    /** The headers as they should look, in words. */
    String form() {
        Map<String, String> headers = new LinkedHashMap<>();
        timestamp.ifPresent(field -> field.add("<Unix seconds>", headers));
        signature.add("<" + encoding.name().toLowerCase(Locale.ROOT) + ">", headers);
        return headers.entrySet().stream()
                .map(header -> header.getKey() + ": " + header.getValue())
                .collect(Collectors.joining(" and "));
    }

    List<String> missingHeaders(Headers headers) {
        return Stream.of(Optional.of(signature), timestamp, id)
                .flatMap(Optional::stream)
                .filter(field -> field.whole(headers).isEmpty())
                .map(Field::name)
                .distinct()
                .toList();
    }

    Optional<Instant> signedAt(Headers headers) {
        return time(headers).map(Long::parseLong).map(Instant::ofEpochSecond);
    }

    private Optional<String> time(Headers headers) {
        return timestamp
                .map(field -> field.values(headers))
                .filter(times -> times.size() == 1)
                .map(times -> times.get(0))
                .filter(SECONDS.asMatchPredicate());
    }

    private byte[] digest(Secret secret, String messageId, String time, byte[] body) {
        try {
            Mac mac = Mac.getInstance(algorithm);
            mac.init(new SecretKeySpec(keyFormat.bytes(secret), algorithm));
            for (Matcher piece = PIECE.matcher(signed); piece.find(); ) {
                mac.update(
                        switch (piece.group()) {
                            case "{body}" -> body;
                            case "{timestamp}" -> time.getBytes(UTF_8);
                            case "{id}" -> messageId.getBytes(UTF_8);
                            default -> piece.group().getBytes(UTF_8);
                        });
            }
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
