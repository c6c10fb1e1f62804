package dev.darban.core.signature;

import dev.darban.core.settings.Secret;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** A signature algorithm with a public and a private key. A request never chooses it. */
public enum KeyAlgorithm {
    ED25519("Ed25519", "Ed25519", 255),
    ECDSA_SHA256("SHA256withECDSA", "EC", 256),
    RSA_SHA256("SHA256withRSA", "RSA", 2048),
    RSA_SHA1("SHA1withRSA", "RSA", 2048);

    /** What makes 32 bare bytes of an Ed25519 key into a SubjectPublicKeyInfo (RFC 8410). */
    private static final String ED25519_INFO = "302a300506032b6570032100";

    /** Each one costs a pass over the body, and anybody can send a long list. */
    private static final int MAX_SIGNATURES = 8;

    private final String signatureName;
    private final String keyName;
    private final int bits;

    KeyAlgorithm(String signatureName, String keyName, int bits) {
        this.signatureName = signatureName;
        this.keyName = keyName;
        this.bits = bits;
    }

    /** A new key pair as text: the public key, a dot and the private key, each in base64. */
    public Secret generatePair() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(keyName);
            generator.initialize(bits);
            KeyPair pair = generator.generateKeyPair();
            return new Secret(Encoding.BASE64.encode(pair.getPublic().getEncoded()) + "."
                    + Encoding.BASE64.encode(pair.getPrivate().getEncoded()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Empty unless the text is a key pair of this kind. */
    public Optional<KeyPair> pair(Secret text) {
        String[] halves = text.reveal().split("\\.", 2);
        try {
            return Optional.of(new KeyPair(
                    publicKey(halves[0]),
                    KeyFactory.getInstance(keyName)
                            .generatePrivate(
                                    new PKCS8EncodedKeySpec(Base64.getDecoder().decode(halves[halves.length - 1])))));
        } catch (GeneralSecurityException | IllegalArgumentException otherKind) {
            return Optional.empty();
        }
    }

    /** Reads PEM, base64 or hex. */
    PublicKey publicKey(String text) {
        String bare = text.replaceAll("-----[A-Z ]+-----|\\s|^whpk_", "");
        byte[] bytes =
                Encoding.HEX.decode(bare).or(() -> Encoding.BASE64.decode(bare)).orElse(new byte[0]);
        byte[] info = this == ED25519 && bytes.length == 32
                ? HexFormat.of().parseHex(ED25519_INFO + Encoding.HEX.encode(bytes))
                : bytes;
        try {
            PublicKey key = KeyFactory.getInstance(keyName).generatePublic(new X509EncodedKeySpec(info));
            Signature.getInstance(signatureName).initVerify(key);
            return key;
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException(
                    "must be the sender's public " + keyName + " key, as PEM, base64 or hex");
        }
    }

    boolean verifies(PublicKey key, Mechanism.Claim claim) {
        return claim.signatures().stream().limit(MAX_SIGNATURES).anyMatch(offered -> {
            try {
                Signature signature = instance();
                signature.initVerify(key);
                for (byte[] piece : claim.signed()) {
                    signature.update(piece);
                }
                return signature.verify(offered);
            } catch (GeneralSecurityException malformed) {
                return false;
            }
        });
    }

    Optional<byte[]> sign(PrivateKey key, List<byte[]> signed) {
        try {
            Signature signature = instance();
            signature.initSign(key);
            for (byte[] piece : signed) {
                signature.update(piece);
            }
            return Optional.of(signature.sign());
        } catch (GeneralSecurityException otherKind) {
            return Optional.empty();
        }
    }

    /** A missing algorithm is a fault of ours, and must not pass for a wrong signature. */
    private Signature instance() {
        try {
            return Signature.getInstance(signatureName);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
