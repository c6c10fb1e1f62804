package dev.darban.e2e.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.e2e.harness.Tls;
import dev.darban.local.Loopback;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicInteger;

/** Answers DynamoDB, SQS and Secrets Manager at once, over TLS, and stores nothing. */
final class InstantAws {
    private final AtomicInteger sends = new AtomicInteger();
    private final HttpServer server = Loopback.VERTX
            .createHttpServer(Tls.serverOptions())
            .requestHandler(request -> request.body().onSuccess(body -> answer(request, body)))
            .listen(0, Loopback.HOST)
            .toCompletionStage()
            .toCompletableFuture()
            .join();

    String url() {
        return "https://" + Loopback.HOST + ":" + server.actualPort();
    }

    int sends() {
        return sends.get();
    }

    private void answer(HttpServerRequest request, Buffer body) {
        JsonObject answer =
                switch (request.getHeader("X-Amz-Target")) {
                    case "AmazonSQS.SendMessage" ->
                        JsonObject.of(
                                "MessageId",
                                "m" + sends.incrementAndGet(),
                                "MD5OfMessageBody",
                                md5(body.toJsonObject().getString("MessageBody")));
                    case "AmazonSQS.GetQueueAttributes" ->
                        JsonObject.of(
                                "Attributes", JsonObject.of("RedrivePolicy", "{\"deadLetterTargetArn\":\"arn:dead\"}"));
                    case "secretsmanager.GetSecretValue" -> JsonObject.of("SecretString", "{}");
                    default -> JsonObject.of();
                };
        request.response()
                .putHeader("Content-Type", "application/x-amz-json-1.0")
                .end(answer.toBuffer());
    }

    private static String md5(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
