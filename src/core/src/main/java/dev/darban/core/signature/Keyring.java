package dev.darban.core.signature;

import dev.darban.core.settings.Secret;
import java.security.KeyPair;
import java.util.List;
import java.util.Optional;

/**
 * What a source's requests are checked with.
 *
 * @param secrets the current secret, then the previous one
 * @param ownPair under {@code darban dev}, what signs in place of a vendor's private key
 */
public record Keyring(List<Secret> secrets, Optional<KeyPair> ownPair, Certificates certificates) {
    Keyring with(List<Secret> others) {
        return new Keyring(others, ownPair, certificates);
    }
}
