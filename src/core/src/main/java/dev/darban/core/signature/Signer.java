package dev.darban.core.signature;

import dev.darban.core.settings.Secret;
import dev.darban.core.text.Json;
import java.security.KeyPair;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Signs a request as a scheme's sender would. The body is written again only if the scheme puts something in it. */
record Signer(Scheme scheme, List<Secret> secrets, Optional<KeyPair> ownPair) {
    /** Empty if the body does not have the scheme's form, or if only the vendor has the key. */
    Optional<Message> sign(Message unsigned, String id, Instant at) {
        Message message = unsigned.withBody(unsigned.body());
        if (scheme.items().isEmpty()) {
            return signPart(message, id, at);
        }
        // Signing an item changes it in the message's tree.
        return scheme.parts(message).stream()
                        .allMatch(item -> signPart(item, id, at).isPresent())
                ? Optional.of(message.withBody(Json.bytes(message.json())))
                : Optional.empty();
    }

    private Optional<Message> signPart(Message part, String id, Instant at) {
        if (scheme.fields().anyMatch(Field::isInBody) && !part.json().isObject()) {
            return Optional.empty();
        }
        Message message = prepared(part, id, at);
        List<byte[]> signatures = secrets.stream()
                .flatMap(
                        secret -> scheme
                                .signedText(message, secret)
                                .flatMap(text -> scheme.mechanism().sign(text, secret, ownPair))
                                .stream())
                .toList();
        Message signed = message;
        for (byte[] signature : signatures) {
            signed = scheme.signature().add(scheme.encoding().encode(signature), signed);
        }
        return signatures.size() == secrets.size() ? Optional.of(signed) : Optional.empty();
    }

    private Message prepared(Message part, String id, Instant at) {
        Message message = secrets.isEmpty() ? part : scheme.mechanism().prepare(part, secrets.get(0));
        if (scheme.id().isPresent()) {
            message = scheme.id().get().add(id, message);
        }
        if (scheme.timestamp().isPresent()) {
            message = scheme.timestamp().get().add(at, message);
        }
        if (scheme.bodyHash().isPresent()) {
            message = scheme.bodyHash().get().add(Scheme.hashOf(message.body()), message);
        }
        return message;
    }
}
