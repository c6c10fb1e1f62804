package dev.darban.core.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.text.Durations;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.client.utils.DateUtils;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.impl.conn.PoolingHttpClientConnectionManager;
import org.jspecify.annotations.Nullable;

/** Calls other people's servers: no redirects, no hidden retries, and bounds on the time and the answer's size. */
public final class Outbound {
    /** So many that destinations which hang cannot take them all. */
    private static final int MAX_CONNECTIONS = 768;

    private static final Duration MAX_RETRY_AFTER = Duration.ofHours(24);

    private final CloseableHttpClient client;
    private final ScheduledThreadPoolExecutor watchdog =
            new ScheduledThreadPoolExecutor(1, Parallel.daemons("watchdog"));
    private final InstantSource clock;

    public Outbound(InstantSource clock) {
        this.clock = clock;
        var connections = new PoolingHttpClientConnectionManager();
        connections.setMaxTotal(MAX_CONNECTIONS);
        connections.setDefaultMaxPerRoute(MAX_CONNECTIONS);
        connections.setValidateAfterInactivity(500);
        // NAT and load balancers drop idle connections silently, as happens while Lambda keeps a function frozen.
        client = HttpClients.custom()
                .setConnectionManager(connections)
                .setKeepAliveStrategy((response, context) -> 30_000)
                .setDefaultRequestConfig(
                        RequestConfig.custom().setNormalizeUri(false).build())
                .setUserAgent("Darban")
                .disableRedirectHandling()
                .disableAutomaticRetries()
                .disableCookieManagement()
                .disableContentCompression()
                .disableAuthCaching()
                .disableConnectionState()
                .build();
        watchdog.setRemoveOnCancelPolicy(true);
    }

    /** The body is cut at {@code maxBytes}. One that breaks off is returned as far as it came, with its status. */
    public Answer call(HttpUriRequest request, Duration timeout, int maxBytes) throws IOException {
        Future<?> abort = watchdog.schedule(request::abort, timeout.toMillis(), TimeUnit.MILLISECONDS);
        try (CloseableHttpResponse response = client.execute(request)) {
            return new Answer(
                    response.getStatusLine().getStatusCode(),
                    start(response.getEntity(), maxBytes),
                    Durations.min(retryAfter(response.getFirstHeader("Retry-After")), MAX_RETRY_AFTER));
        } catch (IOException e) {
            throw request.isAborted() ? new TimedOutException(timeout) : e;
        } finally {
            abort.cancel(false);
        }
    }

    private static byte[] start(@Nullable HttpEntity entity, int maxBytes) {
        try {
            return entity == null ? new byte[0] : entity.getContent().readNBytes(maxBytes);
        } catch (IOException brokeOff) {
            return new byte[0];
        }
    }

    private Duration retryAfter(@Nullable Header header) {
        String value = header == null ? "" : header.getValue().strip();
        if (value.matches("\\d{1,15}")) {
            return Duration.ofSeconds(Long.parseLong(value));
        }
        return Optional.ofNullable(DateUtils.parseDate(value))
                .map(date -> Durations.max(Duration.between(clock.instant(), date.toInstant()), Duration.ZERO))
                .orElse(Duration.ZERO);
    }

    static final class TimedOutException extends IOException {
        TimedOutException(Duration timeout) {
            super("no answer within " + timeout.toSeconds() + " s");
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    public record Answer(int status, byte[] body, Duration retryAfter) {
        public boolean isSuccess() {
            return status / 100 == 2;
        }

        public String text() {
            return new String(body, UTF_8);
        }
    }
}
