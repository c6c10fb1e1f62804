package dev.darban.local.aws;

import dev.darban.local.Loopback;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The two Secrets Manager calls that Darban makes, on secrets held in memory. An id is the only key to its secret. */
public final class LocalSecrets implements AutoCloseable {
    private final Map<String, String> values = new ConcurrentHashMap<>();
    private final HttpServer server =
            Loopback.serve(0, request -> request.body().onSuccess(body -> answer(request, body.toJsonObject())));
    private volatile Runnable afterChange = () -> {};

    /** Makes a secret from the settings whose names pass, and returns its id. */
    public String create(Map<String, String> settings, Predicate<String> names) {
        JsonObject secret = new JsonObject();
        settings.keySet().stream().filter(names).forEach(name -> secret.put(name, settings.get(name)));
        String id = UUID.randomUUID().toString();
        values.put(id, secret.encode());
        return id;
    }

    /** The settings in all the secrets. */
    public Map<String, String> merged() {
        Map<String, String> merged = new TreeMap<>();
        values.values()
                .forEach(secret -> new JsonObject(secret)
                        .forEach(setting -> merged.put(setting.getKey(), String.valueOf(setting.getValue()))));
        return merged;
    }

    public void afterChange(Runnable listener) {
        afterChange = listener;
    }

    String url() {
        return Loopback.url(server.actualPort());
    }

    private void answer(HttpServerRequest request, JsonObject call) {
        String id = call.getString("SecretId", "");
        HttpServerResponse response = request.response().putHeader("Content-Type", "application/x-amz-json-1.1");
        if (!values.containsKey(id)) {
            response.setStatusCode(400)
                    .end(JsonObject.of("__type", "ResourceNotFoundException", "message", "no such secret")
                            .toBuffer());
            return;
        }
        if ("secretsmanager.PutSecretValue".equals(request.getHeader("X-Amz-Target"))) {
            values.put(id, call.getString("SecretString"));
            afterChange.run();
        }
        response.end(JsonObject.of("Name", id, "SecretString", values.get(id)).toBuffer());
    }

    @Override
    public void close() {
        Loopback.stop(server);
    }
}
