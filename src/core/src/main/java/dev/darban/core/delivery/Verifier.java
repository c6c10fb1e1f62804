package dev.darban.core.delivery;

import dev.darban.core.delivery.Decision.Greeted;
import dev.darban.core.delivery.Decision.Refused;
import dev.darban.core.http.Fetcher;
import dev.darban.core.http.Form;
import dev.darban.core.http.Request;
import dev.darban.core.http.Response;
import dev.darban.core.provider.Challenge;
import dev.darban.core.provider.Handshakes;
import dev.darban.core.provider.Provider;
import dev.darban.core.provider.Source;
import dev.darban.core.signature.Certificates;
import dev.darban.core.signature.Message;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import java.time.Instant;

/** Decides whether a request is its source's, and whether it is news or only a handshake. It stores nothing. */
public final class Verifier {
    private static final Response FORBIDDEN = Response.text(403, "Forbidden");

    private final Fetcher fetcher;
    private final Certificates certificates;

    public Verifier(Fetcher fetcher) {
        this.fetcher = fetcher;
        certificates = new Certificates(fetcher);
    }

    Decision post(Source source, Request request, Instant arrival) {
        if (request.body().length > Intake.MAX_BODY_BYTES) {
            return new Refused(Response.error(413, "the body is over 4 MiB"), refusal("too_large", source), false);
        }
        Provider provider = source.provider();
        Message message = source.message(request);
        if (provider.handshakes().probe(message, provider.authentication()).isPresent()) {
            return provider.handshakes().probeIsShown()
                    ? new Decision.Introduced(source, Response.empty(200), greeting(source))
                    : greet(source, Response.empty(200));
        }
        if (source.secrets().isEmpty()) {
            return new Refused(Response.unavailable(), unset(source, "SECRET"), true);
        }
        try {
            return provider.authentication()
                    .refusal(message, source.keyring(certificates), arrival)
                    .<Decision>map(why -> forged(source, why.label(), true))
                    .or(() -> provider.handshakes().inPost(message).map(found -> answer(source, found, message)))
                    .orElseGet(() -> new Decision.Verified(source, message));
        } catch (Fetcher.FailedException e) {
            // Anybody can name a certificate that does not exist, so this must not count as a fault of the receiver's.
            Log line = refusal("fetch_failed", source).with("message", String.valueOf(e.getMessage()));
            return new Refused(Response.unavailable(), line.countBy(Metric.SIGNATURE_FAILURES, "reason"), false);
        }
    }

    Decision get(Source source, Request request) {
        Handshakes handshakes = source.provider().handshakes();
        if (!handshakes.answersGet()) {
            return source.provider()
                    .handshake()
                    .map(handshake -> shakeHands(source, handshake, request))
                    .orElseGet(() -> wrongMethod(source));
        }
        if (handshakes.needsSecret() && source.secrets().isEmpty()) {
            return new Refused(Response.unavailable(), unset(source, "SECRET"), true);
        }
        Message message = source.message(request);
        return handshakes
                .inGet(message)
                .map(challenge -> answer(source, challenge, message))
                .orElseGet(() -> badChallenge(source));
    }

    Decision head(Source source) {
        return source.provider().handshakes().answersHead() ? greet(source, Response.empty(200)) : wrongMethod(source);
    }

    static Decision wrongMethod(Source source) {
        Provider provider = source.provider();
        String allowed =
                (provider.handshake().isPresent() || provider.handshakes().answersGet() ? "GET, " : "")
                        + (provider.handshakes().answersHead() ? "HEAD, POST" : "POST");
        return new Refused(Response.wrongMethod(allowed), refusal("wrong_method", source), false);
    }

    static Decision unknownSource() {
        return new Refused(Response.error(404, "no such source"), refusal("unknown_source"), true);
    }

    static Refused forged(Source source, String reason, boolean restsOnSettings) {
        return new Refused(
                Response.error(source.provider().refusedStatus(), reason),
                refusal(reason, source).countBy(Metric.SIGNATURE_FAILURES, "reason"),
                restsOnSettings);
    }

    private Decision answer(Source source, Challenge challenge, Message message) {
        return source.provider()
                .handshakes()
                .answer(challenge, message, source, fetcher)
                .<Decision>map(response -> new Greeted(
                        response, greeting(source), challenge.visit().isPresent()))
                .orElseGet(() -> badChallenge(source));
    }

    private static Decision shakeHands(Source source, Provider.Handshake handshake, Request request) {
        if (source.verifyToken().isEmpty()) {
            return new Refused(FORBIDDEN, unset(source, "VERIFY_TOKEN"), true);
        }
        try {
            return handshake
                    .answer(Form.parse(request.query()), source.verifyToken().get())
                    .map(challenge -> greet(source, Response.text(200, challenge)))
                    .orElseGet(() -> new Refused(FORBIDDEN, refusal("wrong_verify_token", source), true));
        } catch (IllegalArgumentException brokenEscape) {
            return new Refused(FORBIDDEN, refusal("malformed_query", source), false);
        }
    }

    private static Decision badChallenge(Source source) {
        return new Refused(
                Response.error(400, "the challenge is missing or malformed"), refusal("bad_challenge", source), false);
    }

    private static Decision greet(Source source, Response response) {
        return new Greeted(response, greeting(source), false);
    }

    private static Log greeting(Source source) {
        return Log.step("handshake.answered").with("source", source.name());
    }

    private static Log refusal(String reason) {
        return Log.warning("request.refused").with("reason", reason);
    }

    private static Log refusal(String reason, Source source) {
        return refusal(reason).with("source", source.name());
    }

    private static Log unset(Source source, String setting) {
        return refusal("not_configured", source)
                .with("message", Source.setting(source.name(), setting) + " is not set");
    }
}
