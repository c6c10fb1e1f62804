package dev.darban.core.signature;

import dev.darban.core.settings.Secret;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * A digest under a shared secret, compared in constant time.
 *
 * @param algorithm as the JDK names it
 */
record HmacMechanism(String algorithm, KeyFormat keyFormat) implements Mechanism {
    @Override
    public Optional<Refusal> refusal(Claim claim, Secret secret, Keyring keys) {
        byte[] expected = digest(claim.signed(), secret);
        return Refusal.unless(claim.signatures().stream().anyMatch(each -> MessageDigest.isEqual(expected, each)));
    }

    @Override
    public Optional<byte[]> sign(List<byte[]> signed, Secret secret, Optional<KeyPair> ownPair) {
        return Optional.of(digest(signed, secret));
    }

    @Override
    public void check(Secret secret) {
        keyFormat.bytes(secret);
    }

    private byte[] digest(List<byte[]> signed, Secret secret) {
        try {
            Mac mac = Mac.getInstance(algorithm);
            mac.init(new SecretKeySpec(keyFormat.bytes(secret), algorithm));
            signed.forEach(mac::update);
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
