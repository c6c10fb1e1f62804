package dev.darban.receiver;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.Receiver;
import dev.darban.core.Settings;
import dev.darban.core.WarmUp;
import dev.darban.core.http.Headers;
import dev.darban.core.http.Request;
import dev.darban.core.http.Response;
import dev.darban.core.settings.LiveSettings;
import dev.darban.core.text.Json;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Translates between an HTTP API's events, in payload format 2.0, and the {@link Receiver}. */
@Startup
@Singleton
public class ReceiverFunction implements RequestStreamHandler {
    private final Receiver receiver;

    ReceiverFunction(DynamoDbClient dynamoDb, SqsClient sqs) {
        LiveSettings<Settings> settings = Settings.ofFunction(System.getenv(), InstantSource.system());
        WarmUp.run(dynamoDb, sqs, settings, System.getenv());
        receiver = new Receiver(dynamoDb, sqs, settings, InstantSource.system());
    }

    @Override
    public void handleRequest(InputStream input, OutputStream output, Context context) throws IOException {
        output.write(Json.bytes(write(receiver.answer(read(Json.readTrusted(input.readAllBytes()))))));
    }

    private static Request read(JsonNode event) {
        Map<String, String> headers = new HashMap<>();
        event.path("headers").forEachEntry((name, value) -> headers.put(name, value.asText()));
        String body = event.path("body").asText("");
        return new Request(
                event.path("requestContext").path("http").path("method").asText(),
                event.path("rawPath").asText(),
                event.path("rawQueryString").asText(),
                new Headers(headers),
                event.path("isBase64Encoded").asBoolean() ? Base64.getDecoder().decode(body) : body.getBytes(UTF_8));
    }

    private static JsonNode write(Response response) {
        ObjectNode answer = Json.object().put("statusCode", response.status()).put("body", response.body());
        response.headers().forEach(answer.putObject("headers")::put);
        return answer;
    }
}
