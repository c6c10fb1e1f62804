package dev.darban.core.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchException;

import dev.darban.core.job.Sends;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.apache.http.client.ClientProtocolException;
import org.apache.http.client.methods.HttpGet;
import org.junit.jupiter.api.Test;

class NoAnswerTest {
    @Test
    void aSilentPortAndAClosedOneAreToldApartAndNamedWithoutThePath() throws IOException {
        URI url;
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            url = URI.create("http://127.0.0.1:" + silent.getLocalPort() + "/events?token=hunter2");
            assertThat(call(url)).isEqualTo("no answer within 1 s from 127.0.0.1:" + url.getPort());
        }
        assertThat(call(url)).isEqualTo("connection refused by 127.0.0.1:" + url.getPort());
    }

    private static String call(URI url) {
        Outbound outbound = new Outbound(InstantSource.system());
        return NoAnswer.describe(catchException(() -> outbound.call(new HttpGet(url), Duration.ofSeconds(1), 1)), url);
    }

    @Test
    void noFailureQuotesTheOtherSide() {
        assertThat(Stream.of(
                                new UnknownHostException("hunter2"),
                                new SSLException(new CertificateException("hunter2")),
                                new SSLException("hunter2"),
                                new ConnectException("Connection timed out"),
                                new ClientProtocolException("hunter2"),
                                new IOException("hunter2"))
                        .map(failure -> NoAnswer.describe(failure, "crm")))
                .containsExactly(
                        "no address found for crm",
                        "untrusted certificate from crm",
                        "no TLS connection with crm",
                        "no connection to crm",
                        "no valid HTTP answer from crm",
                        "no answer from crm");
    }

    @Test
    void anOlderReasonNamesItsDestinationsToo() {
        assertThat(Sends.relabel("to:app: HTTP 500; to:crm: no answer")).isEqualTo("app: HTTP 500; crm: no answer");
    }
}
