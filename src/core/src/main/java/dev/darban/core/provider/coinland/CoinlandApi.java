package dev.darban.core.provider.coinland;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.http.NoAnswer;
import dev.darban.core.http.Outbound;
import dev.darban.core.provider.Source;
import dev.darban.core.provider.Sources;
import dev.darban.core.runner.Outcome;
import dev.darban.core.settings.Secret;
import dev.darban.core.telemetry.Faults;
import dev.darban.core.text.Durations;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.http.client.methods.HttpGet;

/** Reads payments and sessions from Coinland. The key goes only to the source's own host. */
public final class CoinlandApi {
    public static final Duration TIMEOUT = Duration.ofSeconds(8);

    private static final int MAX_ANSWER = 64 * 1024;
    private static final int MAX_ID = 512;
    private static final Duration LEAST_PAUSE = Duration.ofSeconds(5);

    private final Outbound outbound;
    private final Supplier<Sources> sources;

    public CoinlandApi(Outbound outbound, Supplier<Sources> sources) {
        this.outbound = outbound;
        this.sources = sources;
    }

    public Payment payment(String source, String id) throws UnavailableException {
        return new Payment(id, read(source, Assumptions.PAYMENTS, id));
    }

    public Session session(String source, String id) throws UnavailableException {
        return new Session(id, read(source, Assumptions.SESSIONS, id));
    }

    /** Whether the API says anything of this session, if only that there is none. An outage or a throttle does not. */
    public boolean isAnswering(String source, String sessionId) {
        try {
            return Set.of(200, 400, 404, 410, 422)
                    .contains(call(source, Assumptions.SESSIONS, sessionId).status());
        } catch (UnavailableException e) {
            return false;
        }
    }

    private ObjectNode read(String source, String collection, String id) throws UnavailableException {
        return record(call(source, collection, id));
    }

    private Outbound.Answer call(String sourceName, String collection, String id) throws UnavailableException {
        Optional<Source> source = sources.get().named(sourceName);
        Secret key = source.flatMap(Source::apiKey)
                .orElseThrow(() -> new UnavailableException(Source.setting(sourceName, "API_KEY") + " is not set", ""));
        String base = source.flatMap(Source::apiUrl)
                .orElseThrow(() -> new UnavailableException(Source.setting(sourceName, "API_URL") + " is not set", ""))
                .toString()
                .replaceAll("(/api/pay/v1)?/*$", "");
        HttpGet request = new HttpGet(base + collection + segment(id));
        request.setHeader("Authorization", "Bearer " + key.reveal());
        request.setHeader("Accept", "application/json");
        try {
            return outbound.call(request, TIMEOUT, MAX_ANSWER);
        } catch (IOException e) {
            throw new UnavailableException(
                    "Coinland's API: " + NoAnswer.describe(e, request.getURI()), Faults.message(e));
        }
    }

    private static ObjectNode record(Outbound.Answer answer) throws UnavailableException {
        if (answer.status() != 200) {
            Duration pause =
                    answer.status() == 429 ? Durations.max(answer.retryAfter(), LEAST_PAUSE) : answer.retryAfter();
            throw new UnavailableException(
                    new Outcome.Failed("Coinland's API answered HTTP " + answer.status(), answer.text(), pause));
        }
        try {
            if (Json.read(answer.body()) instanceof ObjectNode record) {
                return record;
            }
            throw new UnavailableException("Coinland's answer is not a JSON object", answer.text());
        } catch (UnreadableException e) {
            throw new UnavailableException("Coinland's answer is not JSON, or is over 64 KiB", answer.text());
        }
    }

    /** No escape keeps a segment of dots in its place, so such an id is never asked for. */
    private static String segment(String id) throws UnavailableException {
        if (id.length() > MAX_ID || id.matches("\\.{0,2}")) {
            throw new UnavailableException("the id cannot be part of a URL", id);
        }
        return URLEncoder.encode(id, UTF_8).replace("+", "%20");
    }

    /** The API gave no record. That proves nothing about a payment, so the caller tries again. */
    public static final class UnavailableException extends Exception {
        private final transient Outcome.Failed failure;

        private UnavailableException(String result, String detail) {
            this(new Outcome.Failed(result, detail));
        }

        private UnavailableException(Outcome.Failed failure) {
            super(failure.result());
            this.failure = failure;
        }

        public Outcome.Failed failure() {
            return failure;
        }
    }
}
