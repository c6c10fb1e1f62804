package dev.darban.local;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.concurrent.CompletionException;

/** Loopback HTTP servers, on one small Vert.x. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    public static final Vertx VERTX = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setWorkerPoolSize(64)
            .setUseDaemonThread(true)
            .setBlockedThreadCheckInterval(Duration.ofDays(1).toMillis())
            .setFileSystemOptions(
                    new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));

    private Loopback() {}

    /** @param port 0 for any free one */
    public static HttpServer serve(int port, Handler<HttpServerRequest> handler) {
        HttpServerOptions options = new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setHandle100ContinueAutomatically(true)
                .setMaxInitialLineLength(10_240)
                .setMaxHeaderSize(10_240)
                .setMaxChunkSize(65_536);
        try {
            return VERTX.createHttpServer(options)
                    .requestHandler(handler)
                    .listen(port, HOST)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException e) {
            throw new IllegalStateException(
                    "cannot listen on port " + port + " ("
                            + requireNonNullElse(e.getCause(), e).getMessage() + "); choose another with --port",
                    e);
        }
    }

    public static String url(int port) {
        return "http://" + HOST + ":" + port;
    }

    public static void stop(HttpServer server) {
        server.close().toCompletionStage().toCompletableFuture().join();
    }

    public static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
