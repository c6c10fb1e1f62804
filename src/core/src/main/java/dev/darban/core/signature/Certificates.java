package dev.darban.core.signature;

import dev.darban.core.http.Fetcher;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Vendors' signing certificates, each fetched once. One is trusted because its vendor's own host served it over TLS. */
public final class Certificates {
    private static final int MAX_KEPT = 64;

    private final Fetcher fetcher;
    private final Map<URI, X509Certificate> kept = new ConcurrentHashMap<>();

    public Certificates(Fetcher fetcher) {
        this.fetcher = fetcher;
    }

    /** @throws Fetcher.FailedException if it cannot be had, which the next request tries again */
    X509Certificate at(URI url) {
        X509Certificate certificate = kept.get(url);
        if (certificate == null) {
            certificate = fetch(url);
            if (kept.size() >= MAX_KEPT) {
                kept.clear();
            }
            kept.put(url, certificate);
        }
        return certificate;
    }

    private X509Certificate fetch(URI url) {
        try {
            return (X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(fetcher.get(url)));
        } catch (CertificateException e) {
            throw new Fetcher.FailedException(url, "answered with something that is not a certificate");
        }
    }
}
