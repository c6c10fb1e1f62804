package dev.darban.local.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.local.Loopback;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One process of a function, with a Runtime API of its own. */
public final class Instance implements AutoCloseable {
    private final FunctionSpec spec;
    private final HttpServer runtimeApi;
    private final Process process;
    private final CompletableFuture<Instance> ready = new CompletableFuture<>();
    private final BlockingQueue<HttpServerRequest> polls = new LinkedBlockingQueue<>();
    private volatile CompletableFuture<Buffer> result = new CompletableFuture<>();

    private volatile long handedOver;
    private volatile long answered;

    public Instance(FunctionSpec spec) {
        this.spec = spec;
        runtimeApi = Loopback.serve(0, this::serve);
        ProcessBuilder builder = new ProcessBuilder(spec.command()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(spec.environment());
        builder.environment().put("AWS_LAMBDA_FUNCTION_NAME", spec.name());
        builder.environment().put("AWS_LAMBDA_RUNTIME_API", Loopback.HOST + ":" + runtimeApi.actualPort());
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Loopback.daemon(spec.name() + "-output", this::relayOutput);
    }

    /** Completes when the function first asks for an event, and fails if it exits before that. */
    public CompletableFuture<Instance> ready() {
        return ready;
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    /** Empty if the function reported an error, exited or ran out of time. As on Lambda, the last ends its process. */
    public Optional<Buffer> invoke(Buffer event) throws InterruptedException {
        result = new CompletableFuture<>();
        try {
            HttpServerRequest poll = nextPoll();
            Loopback.VERTX.runOnContext(onEventLoop -> handOver(poll, event));
            return Optional.of(result.get(spec.timeout().toMillis(), TimeUnit.MILLISECONDS));
        } catch (ExecutionException failed) {
            return Optional.empty();
        } catch (TimeoutException e) {
            close();
            return Optional.empty();
        }
    }

    /** From the last event's leaving the Runtime API to its answer's arrival there. */
    public Duration lastDuration() {
        return Duration.ofNanos(answered - handedOver);
    }

    @Override
    public void close() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    private void handOver(HttpServerRequest poll, Buffer event) {
        HttpServerResponse response = poll.response()
                .putHeader("Lambda-Runtime-Aws-Request-Id", UUID.randomUUID().toString())
                .putHeader(
                        "Lambda-Runtime-Deadline-Ms",
                        Long.toString(
                                System.currentTimeMillis() + spec.timeout().toMillis()));
        handedOver = System.nanoTime();
        response.end(event);
    }

    private HttpServerRequest nextPoll() throws InterruptedException, TimeoutException {
        for (int waited = 0; waited < 600 && process.isAlive(); waited++) {
            HttpServerRequest poll = polls.poll(100, TimeUnit.MILLISECONDS);
            if (poll != null) {
                return poll;
            }
        }
        throw new TimeoutException();
    }

    private void serve(HttpServerRequest request) {
        if (request.path().endsWith("/invocation/next")) {
            polls.add(request);
            ready.complete(this);
            return;
        }
        CompletableFuture<Buffer> awaited = result;
        request.body().onSuccess(body -> {
            answered = System.nanoTime();
            request.response().setStatusCode(202).end();
            if (request.path().endsWith("/response")) {
                awaited.complete(body);
            } else {
                awaited.completeExceptionally(new IllegalStateException(body.toString()));
            }
        });
    }

    private void relayOutput() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            output.lines().forEach(spec.output());
        } catch (IOException | UncheckedIOException e) {
            process.destroyForcibly();
        }
        process.onExit().join();
        IllegalStateException exit = new IllegalStateException("the " + spec.name() + " exited");
        ready.completeExceptionally(exit);
        result.completeExceptionally(exit);
        runtimeApi.close();
    }
}
