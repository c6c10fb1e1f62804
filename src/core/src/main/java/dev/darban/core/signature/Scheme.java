package dev.darban.core.signature;

import dev.darban.core.http.Headers;
import dev.darban.core.settings.Secret;
import dev.darban.core.text.Ids;
import dev.darban.core.text.ItemPath;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One way in which a sender signs its requests.
 *
 * @param id the header that {@code {id}} stands for
 * @param bodyHash a signed place that must hold the body's SHA-256 in hex
 * @param items where the items are, if each has a signature of its own
 */
public record Scheme(
        Mechanism mechanism,
        Field signature,
        Encoding encoding,
        SignedText signed,
        Optional<Timestamp> timestamp,
        Optional<Field> id,
        Optional<Field> bodyHash,
        Optional<ItemPath> items) {

    /** HMAC-SHA256 of the body alone, keyed with the secret's text. */
    public static Scheme sha256(Field signature, Encoding encoding) {
        return new Scheme(
                new HmacMechanism("HmacSHA256", KeyFormat.TEXT),
                signature,
                encoding,
                SignedText.parse("{body}"),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
    }

    /** @param time in Unix seconds, within five minutes of now */
    public Scheme signing(String text, Field time) {
        Timestamp seconds = new Timestamp(time, Timestamp.Format.SECONDS, Timestamp.FIVE_MINUTES);
        return new Scheme(
                mechanism, signature, encoding, SignedText.parse(text), Optional.of(seconds), id, bodyHash, items);
    }

    Scheme withId(Field header) {
        return new Scheme(mechanism, signature, encoding, signed, timestamp, Optional.of(header), bodyHash, items);
    }

    Scheme keyed(KeyFormat format) {
        Mechanism keyed =
                mechanism instanceof HmacMechanism hmac ? new HmacMechanism(hmac.algorithm(), format) : mechanism;
        return new Scheme(keyed, signature, encoding, signed, timestamp, id, bodyHash, items);
    }

    /** The headers that a sender adds. More than one secret needs a scheme that lists signatures. */
    public Map<String, String> sign(String messageId, Instant at, byte[] body, List<Secret> secrets) {
        return new Signer(this, secrets, Optional.empty())
                .sign(new Message("", new Headers(Map.of()), body), messageId, at)
                .orElseThrow()
                .headers()
                .asMap();
    }

    /** Empty only if the request, or every one of its items, was signed for one of the secrets, at about this time. */
    Optional<Refusal> refusal(Message message, Keyring keys, Instant now) {
        for (Message part : parts(message)) {
            Optional<Refusal> refusal =
                    flaw(part).or(() -> forgery(part, keys, now)).or(() -> skew(part, now));
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        return Optional.empty();
    }

    Optional<Refusal> skew(Message part, Instant now) {
        return timestamp.flatMap(time -> time.instant(part).flatMap(at -> time.refusal(at, now)));
    }

    /** What has a signature of its own. A body without items is one part that has none. */
    List<Message> parts(Message message) {
        return items.map(path -> path.itemsOf(message.json())
                        .filter(found -> !found.isEmpty())
                        .map(found -> found.stream()
                                .map(item -> message.at(item.value()))
                                .toList())
                        .orElse(List.of(message.at(Json.tree(null)))))
                .orElse(List.of(message));
    }

    /** What no secret could mend. */
    Optional<Refusal> flaw(Message part) {
        List<Field> missing = missing(part);
        if (!missing.isEmpty()) {
            return Optional.of(missing.get(0).isHeader() ? Refusal.MISSING_HEADER : Refusal.MISSING_FIELD);
        }
        if (signatures(part).isEmpty()
                || timestamp.filter(time -> time.instant(part).isEmpty()).isPresent()) {
            return Optional.of(signature.isHeader() ? Refusal.MALFORMED_HEADER : Refusal.MALFORMED_BODY);
        }
        return Optional.empty();
    }

    /** The body is not read for a request that lacks its signature's header. */
    List<Field> missing(Message part) {
        boolean isSigned = signature.whole(part).isPresent();
        return fields().filter(field -> isSigned || !field.isInBody() || field.equals(signature))
                .filter(field -> field.whole(part).isEmpty())
                .toList();
    }

    public Stream<Field> fields() {
        return Stream.concat(
                Stream.of(Optional.of(signature), timestamp.map(Timestamp::field), id, bodyHash)
                        .flatMap(Optional::stream),
                mechanism.fields().stream());
    }

    Optional<List<byte[]>> signedText(Message part, Secret secret) {
        return signed.of(
                part,
                Map.of(
                        "timestamp", timestamp.flatMap(time -> time.text(part)).orElse(""),
                        "id", id.flatMap(field -> field.whole(part)).orElse(""),
                        "secret", secret.reveal().strip()));
    }

    static String hashOf(byte[] body) {
        return Encoding.HEX.encode(Ids.sha256().digest(body));
    }

    private Optional<Refusal> forgery(Message part, Keyring keys, Instant now) {
        if (bodyHash.flatMap(field -> field.whole(part))
                .filter(hash -> !hash.equalsIgnoreCase(hashOf(part.body())))
                .isPresent()) {
            return Optional.of(Refusal.WRONG_SIGNATURE);
        }
        List<byte[]> signatures = signatures(part);
        return Refusal.ofAll(
                keys.secrets(),
                secret -> Refusal.ofAll(
                        signed.spellings(part),
                        spelling -> signedText(spelling, secret)
                                .map(text -> mechanism.refusal(
                                        new Mechanism.Claim(part, text, signatures, now), secret, keys))
                                .orElse(Optional.of(Refusal.MALFORMED_BODY))));
    }

    private List<byte[]> signatures(Message part) {
        return signature.values(part).stream()
                .flatMap(text -> encoding.decode(text).stream())
                .toList();
    }
}
