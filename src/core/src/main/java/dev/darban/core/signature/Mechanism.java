package dev.darban.core.signature;

import dev.darban.core.settings.Secret;
import java.security.KeyPair;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The cryptography of a scheme, and what it takes a source's secret to be. */
public sealed interface Mechanism permits HmacMechanism, TokenMechanism, PublicKeyMechanism, CertificateMechanism {
    /**
     * What a request says of itself.
     *
     * @param signed the signed text, in pieces
     */
    record Claim(Message message, List<byte[]> signed, List<byte[]> signatures, Instant arrival) {}

    /** Empty only if one of the signatures was made over exactly this text, for this secret. */
    Optional<Refusal> refusal(Claim claim, Secret secret, Keyring keys);

    /** Empty if only the vendor can sign. */
    Optional<byte[]> sign(List<byte[]> signed, Secret secret, Optional<KeyPair> ownPair);

    /** @throws IllegalArgumentException saying what the secret must be */
    default void check(Secret secret) {}

    /** The kind of key pair that signs; empty if the secret itself does. */
    default Optional<KeyAlgorithm> keyAlgorithm() {
        return Optional.empty();
    }

    /** What a request must have beside its signature. */
    default List<Field> fields() {
        return List.of();
    }

    /** Gives those fields their values, before the request is signed. */
    default Message prepare(Message message, Secret secret) {
        return message;
    }

    default boolean fits(Secret secret) {
        try {
            check(secret);
            return true;
        } catch (IllegalArgumentException otherFormat) {
            return false;
        }
    }
}
