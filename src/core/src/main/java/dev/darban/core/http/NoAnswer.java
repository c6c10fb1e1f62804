package dev.darban.core.http;

import dev.darban.core.telemetry.Faults;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.http.NoHttpResponseException;
import org.apache.http.client.ClientProtocolException;

/** Says in plain words why a call got no answer. */
public final class NoAnswer {
    private NoAnswer() {}

    /** Names only the host and port, and quotes nothing that the other side sent, so it may be logged. */
    public static String describe(Throwable failure, URI url) {
        return describe(failure, url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort()));
    }

    public static String describe(Throwable failure, String host) {
        List<Throwable> causes = Faults.causes(failure);
        if (failure instanceof Outbound.TimedOutException) {
            return failure.getMessage() + " from " + host;
        }
        if (causes.stream()
                .anyMatch(e -> e instanceof UnknownHostException || e instanceof UnresolvedAddressException)) {
            return "no address found for " + host;
        }
        if (causes.stream()
                .anyMatch(e -> e instanceof CertificateException || e instanceof SSLPeerUnverifiedException)) {
            return "untrusted certificate from " + host;
        }
        for (Throwable cause : causes) {
            if (cause instanceof ConnectException || cause instanceof NoRouteToHostException) {
                // The JDK's own client gives a refusal no message.
                String said = Faults.message(cause);
                return (said.isEmpty() || said.contains("refused") ? "connection refused by " : "no connection to ")
                        + host;
            } else if (cause instanceof SocketTimeoutException || cause instanceof HttpTimeoutException) {
                return "no answer in time from " + host;
            } else if (cause instanceof SSLException) {
                return "no TLS connection with " + host;
            } else if (cause instanceof SocketException || cause instanceof NoHttpResponseException) {
                return "connection to " + host + " broke before an answer";
            } else if (cause instanceof ClientProtocolException) {
                return "no valid HTTP answer from " + host;
            }
        }
        return "no answer from " + host;
    }
}
