package dev.darban.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.core.http.Fetcher;
import dev.darban.core.settings.Secret;
import dev.darban.core.text.Ids;
import java.security.KeyPair;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How a sender proves itself: by any one of its schemes.
 *
 * @param singleUse whether the signature leaves the body open to change, so that each may vouch for one body only
 * @param signsChallenges whether a handshake answers with a signature under the same key
 */
public record Authentication(List<Scheme> schemes, boolean singleUse, boolean signsChallenges) {
    private static final int MAX_CHALLENGE = 256;

    /** Only text of this form is signed as a challenge, and no body of this form is accepted. */
    public static final Pattern CHALLENGE = Pattern.compile("[\\w+/=-]{0," + MAX_CHALLENGE + "}");

    public static Authentication by(Scheme scheme) {
        return new Authentication(List.of(scheme), false, false);
    }

    /** @throws IllegalArgumentException if no scheme can use the secret */
    public void check(Secret secret) {
        if (schemes.stream().noneMatch(scheme -> uses(scheme, secret))) {
            schemes.stream()
                    .sorted(Comparator.comparing(scheme -> !isMarkedFor(scheme, secret)))
                    .forEach(scheme -> scheme.mechanism().check(secret));
        }
    }

    /**
     * Empty only if the request holds under one of the schemes.
     *
     * @throws Fetcher.FailedException if the certificate that it names cannot be had
     */
    public Optional<Refusal> refusal(Message message, Keyring keys, Instant now) {
        Optional<Refusal> refusal =
                Refusal.ofAll(schemes, scheme -> scheme.refusal(message, keysFor(scheme, keys), now));
        return refusal.or(() -> Optional.of(Refusal.MALFORMED_BODY).filter(reason -> mayBeAChallenge(message.body())));
    }

    /** Whether the request is well formed and on time, so that the right secret might make it hold. Fetches nothing. */
    public boolean lacksOnlyItsSecret(Message message, Instant now) {
        return schemes.stream()
                .anyMatch(scheme -> scheme.parts(message).stream()
                        .allMatch(part -> scheme.flaw(part).isEmpty()
                                && scheme.skew(part, now).isEmpty()));
    }

    public boolean isUnsigned(Message message) {
        return schemes.stream()
                .allMatch(scheme ->
                        scheme.signature().whole(scheme.parts(message).get(0)).isEmpty());
    }

    /** Equal for all requests with the same signed text, if a signature may be used only once. */
    public Optional<String> singleUseKey(Message message) {
        return Optional.of(schemes.get(0))
                .filter(scheme -> singleUse)
                .flatMap(scheme -> scheme.signedText(message, new Secret("")))
                .map(pieces -> {
                    MessageDigest digest = Ids.sha256();
                    pieces.forEach(digest::update);
                    return Encoding.HEX.encode(digest.digest());
                });
    }

    /** Signs by the first scheme that suits the secret and the body. */
    public Optional<Message> sign(Message message, String id, Instant at, Secret secret, Optional<KeyPair> ownPair) {
        return schemes.stream()
                .filter(scheme -> uses(scheme, secret))
                .flatMap(scheme -> new Signer(scheme, List.of(secret), ownPair).sign(message, id, at).stream())
                .findFirst();
    }

    /** Empty unless the text has the form of a challenge. */
    public Optional<String> signChallenge(String challenge, Secret secret) {
        Scheme scheme = schemes.get(0);
        return Optional.of(challenge.getBytes(UTF_8))
                .filter(this::mayBeAChallenge)
                .flatMap(text -> scheme.mechanism().sign(List.of(text), secret, Optional.empty()))
                .map(scheme.encoding()::encode);
    }

    /** The kind of private key that the sender may sign with. */
    public Optional<KeyAlgorithm> keyAlgorithm() {
        return schemes.stream()
                .flatMap(scheme -> scheme.mechanism().keyAlgorithm().stream())
                .findFirst();
    }

    /**
     * A secret that suits the first scheme, for {@code darban dev}.
     *
     * @param pair as {@link KeyAlgorithm#generatePair} writes it, if the sender signs with a private key
     */
    public Secret generateSecret(String pair) {
        Mechanism mechanism = schemes.get(0).mechanism();
        if (mechanism instanceof PublicKeyMechanism key) {
            return new Secret(key.keyPrefix() + pair.replaceFirst("\\..*", ""));
        }
        if (schemes.get(0).signature().prefix().equals("Basic")) {
            return new Secret("darban:" + Ids.random());
        }
        Secret usual = KeyFormat.generate();
        return mechanism instanceof HmacMechanism && mechanism.fits(usual)
                ? usual
                : new Secret(Ids.random() + Ids.random());
    }

    Keyring keysFor(Scheme scheme, Keyring keys) {
        return keys.with(
                keys.secrets().stream().filter(secret -> uses(scheme, secret)).toList());
    }

    /** Anybody may know a public key, so it never serves another scheme as a shared secret. */
    private boolean uses(Scheme scheme, Secret secret) {
        boolean isShared = scheme.mechanism().keyAlgorithm().isEmpty();
        return scheme.mechanism().fits(secret)
                && !(isShared && schemes.stream().anyMatch(other -> isMarkedFor(other, secret)));
    }

    private static boolean isMarkedFor(Scheme scheme, Secret secret) {
        return scheme.mechanism() instanceof CertificateMechanism
                || (scheme.mechanism() instanceof PublicKeyMechanism key
                        && (key.keyPrefix().isEmpty()
                                ? key.fits(secret)
                                : secret.reveal().strip().startsWith(key.keyPrefix())));
    }

    private boolean mayBeAChallenge(byte[] text) {
        return signsChallenges
                && text.length <= MAX_CHALLENGE
                && CHALLENGE.matcher(new String(text, UTF_8)).matches();
    }
}
