package dev.darban.core.delivery;

import dev.darban.core.http.Form;
import dev.darban.core.http.Request;
import dev.darban.core.http.Response;
import dev.darban.core.provider.Provider;
import dev.darban.core.settings.LiveSettings;
import dev.darban.core.settings.Settings;
import dev.darban.core.settings.Source;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import dev.darban.core.text.Ids;
import dev.darban.core.work.Backend;
import dev.darban.core.work.Label;
import java.util.Optional;

/** Answers {@code /webhooks/{source}}. A 2xx means that the signature held and the delivery is stored and queued. */
public final class Intake {
    public static final int MAX_BODY_BYTES = 4 * 1024 * 1024;

    private final Backend backend;
    private final LiveSettings settings;

    public Intake(Backend backend, LiveSettings settings) {
        this.backend = backend;
        this.settings = settings;
    }

    /** A refusal may be final for its sender, so none is given on an old copy of the settings. */
    public Response receive(String sourceName, Request request) {
        Settings cached = settings.get();
        Verdict verdict = judge(cached, sourceName, request);
        if (verdict instanceof Refused refused && refused.restsOnSettings()) {
            Settings fresh = settings.fresh();
            verdict = fresh.equals(cached) ? verdict : judge(fresh, sourceName, request);
        }
        if (verdict instanceof Verified verified) {
            return accept(verified.source(), request);
        }
        Answered answered = (Answered) verdict;
        String correlationId = "req_" + Ids.random();
        answered.line().correlated(correlationId).write();
        return answered.response().with(Response.CORRELATION_ID, correlationId);
    }

    private Verdict judge(Settings current, String sourceName, Request request) {
        Source source = current.source(sourceName).orElse(null);
        if (source == null) {
            return new Refused(Response.error(404, "no such source"), refusal("unknown_source"), true);
        }
        Optional<Provider.Handshake> handshake = source.provider().handshake();
        if (request.method().equals("GET") && handshake.isPresent()) {
            return shakeHands(source, handshake.get(), request);
        }
        if (!request.method().equals("POST")) {
            Response response = Response.wrongMethod(handshake.isPresent() ? "GET, POST" : "POST");
            return new Refused(response, refusal("wrong_method", source), false);
        }
        if (request.body().length > MAX_BODY_BYTES) {
            return new Refused(Response.error(413, "the body is over 4 MiB"), refusal("too_large", source), false);
        }
        if (source.secrets().isEmpty()) {
            return new Refused(Response.unavailable(), unset(source, "SECRET"), true);
        }
        return source.provider()
                .scheme()
                .refusal(request.headers(), request.body(), source.secrets(), backend.now())
                .<Verdict>map(why -> new Refused(
                        Response.error(source.provider().refusedStatus(), why.label()),
                        refusal(why.label(), source).countBy(Metric.SIGNATURE_FAILURES, "reason"),
                        true))
                .or(() -> source.provider().challenge(request.body()).map(challenge -> greet(source, challenge)))
                .orElse(new Verified(source));
    }

    private static Verdict shakeHands(Source source, Provider.Handshake handshake, Request request) {
        Response forbidden = Response.text(403, "Forbidden");
        if (source.verifyToken().isEmpty()) {
            return new Refused(forbidden, unset(source, "VERIFY_TOKEN"), true);
        }
        try {
            return handshake
                    .answer(Form.parse(request.query()), source.verifyToken().get())
                    .map(challenge -> greet(source, challenge))
                    .orElseGet(() -> new Refused(forbidden, refusal("wrong_verify_token", source), true));
        } catch (IllegalArgumentException brokenEscape) {
            return new Refused(forbidden, refusal("malformed_query", source), false);
        }
    }

    /**
     * A stored copy does not prove that its first attempt lived to queue it, so a duplicate is queued too, unless a
     * worker has it. The delivery's id is its correlation id, so every copy's answer leads to the same events.
     */
    private Response accept(Source source, Request request) {
        Label label = Deliveries.label(source, request, backend.now());
        try {
            boolean waiting = backend.jobs().offer(backend.jobs().draft(label, request.body(), label.createdAt()));
            if (waiting) {
                backend.queue().send(label.id());
            }
            Log.step(waiting ? "delivery.accepted" : "delivery.duplicate")
                    .correlated(label.id())
                    .with("source", source.name())
                    .with("bytes", request.body().length)
                    .write();
            return Response.empty(source.provider().acceptedStatus()).with(Response.CORRELATION_ID, label.id());
        } catch (RuntimeException e) {
            label.describe(Log.error("delivery.fault", e))
                    .with("next", "answering 503, so that the sender retries")
                    .write();
            return Response.unavailable().with(Response.CORRELATION_ID, label.id());
        }
    }

    private static Verdict greet(Source source, String challenge) {
        return new Greeted(
                Response.text(200, challenge), Log.step("handshake.answered").with("source", source.name()));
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

    private sealed interface Verdict {}

    private record Verified(Source source) implements Verdict {}

    private sealed interface Answered extends Verdict {
        Response response();

        Log line();
    }

    private record Greeted(Response response, Log line) implements Answered {}

    private record Refused(Response response, Log line, boolean restsOnSettings) implements Answered {}
}
