package dev.darban.core.signature;

import dev.darban.core.settings.Secret;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.List;
import java.util.Optional;

/**
 * The secret is the sender's public key.
 *
 * @param keyPrefix what the key's text starts with, such as {@code whpk_}
 */
record PublicKeyMechanism(KeyAlgorithm algorithm, String keyPrefix) implements Mechanism {
    @Override
    public Optional<Refusal> refusal(Claim claim, Secret secret, Keyring keys) {
        return Refusal.unless(algorithm.verifies(key(secret), claim)
                || keys.ownPair()
                        .filter(own -> algorithm.verifies(own.getPublic(), claim))
                        .isPresent());
    }

    @Override
    public Optional<byte[]> sign(List<byte[]> signed, Secret secret, Optional<KeyPair> ownPair) {
        return ownPair.flatMap(own -> algorithm.sign(own.getPrivate(), signed));
    }

    @Override
    public void check(Secret secret) {
        key(secret);
    }

    @Override
    public Optional<KeyAlgorithm> keyAlgorithm() {
        return Optional.of(algorithm);
    }

    private PublicKey key(Secret secret) {
        String text = secret.reveal().strip();
        if (!text.startsWith(keyPrefix)) {
            throw new IllegalArgumentException("must start with " + keyPrefix);
        }
        return algorithm.publicKey(text.substring(keyPrefix.length()));
    }
}
