package dev.darban.core.http;

import dev.darban.core.concurrent.Lazy;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.apache.http.client.methods.HttpGet;

/** Fetches a small document while a sender waits for its answer. */
public interface Fetcher {
    /** A certificate and a confirmation both fit in the receiver's deadline. */
    Duration TIMEOUT = Duration.ofMillis(1200);

    int MAX_BYTES = 32 * 1024;

    /** @throws FailedException for any answer but a 200 within the limits, a redirect included */
    byte[] get(URI url);

    /** Makes its HTTP client only when it is first used. */
    static Fetcher overHttp(InstantSource clock) {
        Supplier<Outbound> outbound = Lazy.of(() -> new Outbound(clock));
        return url -> {
            Outbound.Answer answer;
            try {
                answer = outbound.get().call(new HttpGet(url), TIMEOUT, MAX_BYTES + 1);
            } catch (IOException e) {
                throw new FailedException(url, "could not be reached: " + NoAnswer.describe(e, url));
            }
            if (answer.status() != 200) {
                throw new FailedException(url, "answered " + answer.status());
            }
            if (answer.body().length > MAX_BYTES) {
                throw new FailedException(url, "answered with more than 32 KiB");
            }
            return answer.body();
        };
    }

    /** Its message names only the host, since the rest of a URL may hold a token. */
    final class FailedException extends RuntimeException {
        public FailedException(URI url, String what) {
            super(url.getHost() + " " + what);
        }
    }
}
