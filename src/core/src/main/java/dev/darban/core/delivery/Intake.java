package dev.darban.core.delivery;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.held.HeldRequests;
import dev.darban.core.http.Form;
import dev.darban.core.http.Request;
import dev.darban.core.http.Response;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobHeader;
import dev.darban.core.job.Jobs;
import dev.darban.core.provider.Provider;
import dev.darban.core.provider.Source;
import dev.darban.core.provider.Sources;
import dev.darban.core.queue.WorkQueue;
import dev.darban.core.settings.LiveSettings;
import dev.darban.core.signature.Refusal;
import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import dev.darban.core.text.Ids;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** Answers {@code /webhooks/{source}}. A 2xx means that the signature held and the delivery is stored and queued. */
public final class Intake {
    public static final int MAX_BODY_BYTES = 4 * 1024 * 1024;

    private final Jobs jobs;
    private final WorkQueue queue;
    private final HeldRequests held;
    private final LiveSettings<Sources> sources;
    private final InstantSource clock;
    private final ExecutorService sending = Executors.newCachedThreadPool(Parallel.daemons("send"));

    public Intake(Jobs jobs, WorkQueue queue, HeldRequests held, LiveSettings<Sources> sources, InstantSource clock) {
        this.held = held;
        this.jobs = jobs;
        this.queue = queue;
        this.sources = sources;
        this.clock = clock;
    }

    public Response post(String sourceName, Request request) {
        Instant arrival = clock.instant();
        Decision decision = decide(sourceName, source -> verify(source, request, arrival));
        if (decision instanceof Verified verified) {
            return accept(verified.source(), request);
        }
        return decision instanceof Refused refused && refused.restsOnSettings()
                ? refuse(sourceName, request, arrival, refused)
                : logged(decision);
    }

    /** Stores a held request if it verifies as of its arrival, and returns whether it did. */
    public boolean recover(Source source, Request request, Instant arrivedAt) {
        if (!(verify(source, request, arrivedAt) instanceof Verified)) {
            return false;
        }
        store(Deliveries.header(source, request, clock.instant()), request.body());
        return true;
    }

    /** Many senders never retry, so a request that only lacks its secret is held. If that fails, the answer is a 503. */
    private Response refuse(String sourceName, Request request, Instant arrival, Refused refused) {
        String id = "req_" + Ids.random();
        sources.get()
                .named(sourceName)
                .filter(source ->
                        source.provider().scheme().lacksOnlyItsSecret(request.headers(), request.body(), arrival))
                .ifPresent(source -> {
                    String reason = source.secrets().isEmpty() ? "not_configured" : Refusal.WRONG_SIGNATURE.label();
                    boolean isHeld = held.hold(new HeldRequests.Summary(id, source.name(), reason, arrival), request);
                    refused.line()
                            .with("held", Boolean.toString(isHeld))
                            .measure(Metric.UNHELD_REQUESTS, isHeld ? 0 : 1);
                });
        return logged(refused, id);
    }

    public Response get(String sourceName, Request request) {
        return logged(decide(
                sourceName,
                source -> source.provider()
                        .handshake()
                        .map(handshake -> shakeHands(source, handshake, request))
                        .orElseGet(() -> wrongMethod(source))));
    }

    public Response otherMethod(String sourceName) {
        return logged(decide(sourceName, Intake::wrongMethod));
    }

    /** A refusal may be final for its sender, so none is given on an old copy of the settings. */
    private Decision decide(String sourceName, Function<Source, Decision> rule) {
        Function<Sources, Decision> under = current -> current.named(sourceName)
                .map(rule)
                .orElseGet(() -> new Refused(Response.error(404, "no such source"), refusal("unknown_source"), true));
        Sources cached = sources.get();
        Decision decision = under.apply(cached);
        if (decision instanceof Refused refused && refused.restsOnSettings()) {
            Sources fresh = sources.fresh();
            return fresh.equals(cached) ? decision : under.apply(fresh);
        }
        return decision;
    }

    private static Response logged(Decision decision) {
        return logged((Answered) decision, "req_" + Ids.random());
    }

    private static Response logged(Answered answered, String correlationId) {
        answered.line().correlated(correlationId).write();
        return answered.response().with(Response.CORRELATION_ID, correlationId);
    }

    private static Decision wrongMethod(Source source) {
        String allowed = source.provider().handshake().isPresent() ? "GET, POST" : "POST";
        return new Refused(Response.wrongMethod(allowed), refusal("wrong_method", source), false);
    }

    private Decision verify(Source source, Request request, Instant arrival) {
        if (request.body().length > MAX_BODY_BYTES) {
            return new Refused(Response.error(413, "the body is over 4 MiB"), refusal("too_large", source), false);
        }
        if (source.secrets().isEmpty()) {
            return new Refused(Response.unavailable(), unset(source, "SECRET"), true);
        }
        return source.provider()
                .scheme()
                .refusal(request.headers(), request.body(), source.secrets(), arrival)
                .<Decision>map(why -> new Refused(
                        Response.error(source.provider().refusedStatus(), why.label()),
                        refusal(why.label(), source).countBy(Metric.SIGNATURE_FAILURES, "reason"),
                        true))
                .or(() -> source.provider().challenge(request.body()).map(challenge -> greet(source, challenge)))
                .orElse(new Verified(source));
    }

    private static Decision shakeHands(Source source, Provider.Handshake handshake, Request request) {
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
     * The put and the send run at the same time, and this waits for both. A stored copy does not prove that its first
     * attempt lived to queue it, so a duplicate is queued too.
     *
     * @return false for a duplicate
     */
    private boolean store(JobHeader header, byte[] body) {
        Job delivery = jobs.draft(header, body, header.createdAt());
        CompletableFuture<Void> sent = CompletableFuture.runAsync(() -> queue.send(header), sending);
        boolean isNew = jobs.save(delivery).isPresent();
        Parallel.join(sent);
        return isNew;
    }

    /** The delivery's id is its correlation id, so every copy's answer leads to the same events. */
    private Response accept(Source source, Request request) {
        JobHeader header = Deliveries.header(source, request, clock.instant());
        try {
            Log.step(store(header, request.body()) ? "delivery.accepted" : "delivery.duplicate")
                    .correlated(header.id())
                    .with("source", source.name())
                    .with("bytes", request.body().length)
                    .write();
            return Response.empty(source.provider().acceptedStatus()).with(Response.CORRELATION_ID, header.id());
        } catch (RuntimeException e) {
            header.describe(Log.error("delivery.fault", e))
                    .with("next", "answering 503, so that the sender retries")
                    .count(Metric.RECEIVER_FAULTS)
                    .write();
            return Response.unavailable().with(Response.CORRELATION_ID, header.id());
        }
    }

    private static Decision greet(Source source, String challenge) {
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

    private sealed interface Decision {}

    private record Verified(Source source) implements Decision {}

    private sealed interface Answered extends Decision {
        Response response();

        Log line();
    }

    private record Greeted(Response response, Log line) implements Answered {}

    private record Refused(Response response, Log line, boolean restsOnSettings) implements Answered {}
}
