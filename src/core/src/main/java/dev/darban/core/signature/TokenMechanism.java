package dev.darban.core.signature;

import dev.darban.core.settings.Secret;
import java.security.KeyPair;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;

/** The request carries the secret itself, which is compared in constant time. Nothing is signed. */
record TokenMechanism() implements Mechanism {
    @Override
    public Optional<Refusal> refusal(Claim claim, Secret secret, Keyring keys) {
        byte[] token = KeyFormat.TRIMMED.bytes(secret);
        return Refusal.unless(claim.signatures().stream().anyMatch(each -> MessageDigest.isEqual(each, token)));
    }

    @Override
    public Optional<byte[]> sign(List<byte[]> signed, Secret secret, Optional<KeyPair> ownPair) {
        return Optional.of(KeyFormat.TRIMMED.bytes(secret));
    }

    @Override
    public void check(Secret secret) {
        KeyFormat.TRIMMED.bytes(secret);
    }
}
