package dev.darban.e2e.harness;

import static java.util.Objects.requireNonNullElse;

import dev.darban.core.text.Json;
import dev.darban.local.Loopback;
import dev.darban.local.aws.Endpoints;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;

/** Stands between the functions and everything that they call, so that the product needs no hooks for tests. */
public final class FaultProxy implements AutoCloseable {
    private static final HttpClient CLIENT = Loopback.VERTX.createHttpClient(
            new HttpClientOptions().setKeepAliveTimeout(2), new PoolOptions().setHttp1MaxSize(128));

    /** The calls that have acted. */
    public final Queue<Call> calls = new ConcurrentLinkedQueue<>();

    public volatile Function<Call, Fault> faults = call -> Fault.NONE;
    /** Changes what a call does, to give the product a bug that it does not have. */
    public volatile Consumer<Call> mutation = call -> {};

    private final Endpoints aws;
    private final String world;
    private final Consumer<String> kill;
    private final List<HttpServer> servers = new ArrayList<>();

    FaultProxy(Endpoints aws, String world, Consumer<String> kill) {
        this.aws = aws;
        this.world = world;
        this.kill = kill;
    }

    /** Returns the one address that this function makes all its calls to. */
    public String listenFor(String function, boolean tls) {
        HttpServer server = Loopback.VERTX
                .createHttpServer(tls ? Tls.serverOptions() : new HttpServerOptions())
                .requestHandler(request -> request.body().onSuccess(body -> relay(function, request, body)))
                .listen(0, Loopback.HOST)
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        servers.add(server);
        return (tls ? "https://" : "http://") + Loopback.HOST + ":" + server.actualPort();
    }

    private void relay(String function, HttpServerRequest request, Buffer body) {
        String target = requireNonNullElse(request.getHeader("X-Amz-Target"), "");
        Call call = new Call(
                function,
                target.isEmpty() ? request.path() : target.replaceFirst(".*\\.", ""),
                body.length() == 0 ? Json.object() : Json.readTrusted(body.getBytes()));
        Fault fault = faults.apply(call);
        if (fault == Fault.REFUSED) {
            refuse(request);
        } else if (fault != Fault.HANGS) {
            mutation.accept(call);
            CLIENT.request(new RequestOptions()
                            .setMethod(request.method())
                            .setAbsoluteURI(upstream(target) + request.uri())
                            .setHeaders(request.headers()
                                    .remove("Content-Length")
                                    .remove("Host")
                                    .remove("Expect")))
                    .compose(forwarded ->
                            forwarded.send(target.isEmpty() ? body : Buffer.buffer(Json.bytes(call.body()))))
                    .compose(reply -> reply.body().compose(bytes -> {
                        calls.add(call);
                        return answer(request, fault, function, reply, bytes);
                    }))
                    .onFailure(broken -> request.connection().close());
        }
    }

    private Future<Void> answer(
            HttpServerRequest request, Fault fault, String function, HttpClientResponse reply, Buffer bytes) {
        return switch (fault) {
            case REPLY_LOST -> request.connection().close();
            case REPORTED_AS_FAILED -> refuse(request);
            case KILLED ->
                Loopback.VERTX.executeBlocking(
                        () -> {
                            kill.accept(function);
                            return null;
                        },
                        false);
            default -> {
                request.response().headers().setAll(reply.headers()).remove("Transfer-Encoding");
                yield request.response().setStatusCode(reply.statusCode()).end(bytes);
            }
        };
    }

    private static Future<Void> refuse(HttpServerRequest request) {
        return request.response().setStatusCode(400).end("{\"__type\":\"InjectedFault\"}");
    }

    private String upstream(String target) {
        if (target.isEmpty()) {
            return world;
        }
        return target.startsWith("DynamoDB")
                ? aws.dynamoDb()
                : target.startsWith("AmazonSQS") ? aws.sqs() : aws.secretsManager();
    }

    @Override
    public void close() {
        servers.forEach(Loopback::stop);
    }
}
