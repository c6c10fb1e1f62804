package dev.darban.core.signature;

import dev.darban.core.http.TrustedUrls;
import dev.darban.core.settings.Secret;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The request names the certificate that signed it. That proves only that the vendor sent it, to any of its customers, so
 * the source's secret must be in the signed text too.
 *
 * @param audience a signed field that must equal the secret, where the signed text does not hold the secret by itself
 */
record CertificateMechanism(KeyAlgorithm algorithm, Field url, TrustedUrls trusted, Optional<Field> audience)
        implements Mechanism {
    /** Stands for the key pair of {@code darban dev}, and is never fetched. */
    private static final String OWN = "urn:darban:dev";

    @Override
    public Optional<Refusal> refusal(Claim claim, Secret secret, Keyring keys) {
        if (isForAnother(claim.message(), secret)) {
            return Optional.of(Refusal.WRONG_SIGNATURE);
        }
        String named = url.whole(claim.message()).orElse("");
        return (named.equals(OWN)
                        ? keys.ownPair().map(KeyPair::getPublic)
                        : trusted.vet(named)
                                .map(keys.certificates()::at)
                                .filter(certificate -> isValid(certificate, claim.arrival()))
                                .map(X509Certificate::getPublicKey))
                .map(key -> Refusal.unless(algorithm.verifies(key, claim)))
                .orElse(Optional.of(Refusal.UNTRUSTED_CERTIFICATE));
    }

    @Override
    public Optional<byte[]> sign(List<byte[]> signed, Secret secret, Optional<KeyPair> ownPair) {
        return ownPair.flatMap(own -> algorithm.sign(own.getPrivate(), signed));
    }

    @Override
    public Optional<KeyAlgorithm> keyAlgorithm() {
        return Optional.of(algorithm);
    }

    @Override
    public List<Field> fields() {
        return Stream.concat(Stream.of(url), audience.stream()).toList();
    }

    @Override
    public Message prepare(Message message, Secret secret) {
        Message named = url.add(OWN, message);
        return audience.map(field -> field.add(secret.reveal().strip(), named)).orElse(named);
    }

    boolean isForAnother(Message message, Secret secret) {
        Secret ours = new Secret(secret.reveal().strip());
        return audience.filter(field -> !ours.matches(field.whole(message).orElse("")))
                .isPresent();
    }

    @SuppressWarnings("JavaUtilDate")
    private static boolean isValid(X509Certificate certificate, Instant at) {
        return !at.isBefore(certificate.getNotBefore().toInstant())
                && !at.isAfter(certificate.getNotAfter().toInstant());
    }
}
