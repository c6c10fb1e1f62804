package dev.darban.receiver;

import static io.restassured.RestAssured.given;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.startsWith;

import dev.darban.core.Settings;
import dev.darban.core.Storage;
import dev.darban.core.job.Jobs;
import dev.darban.core.provider.coinland.Coinland;
import dev.darban.core.settings.Secret;
import dev.darban.local.lambda.GatewayEvent;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.path.json.JsonPath;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Inject;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

@QuarkusTest
@QuarkusTestResource(StandIns.class)
class ReceiverFunctionTest {
    @Inject
    DynamoDbClient dynamoDb;

    @Inject
    SqsClient sqs;

    private static JsonPath post(byte[] body, String contentType, String secret) {
        Map<String, String> headers =
                new HashMap<>(new Coinland().scheme().sign("", Instant.now(), body, List.of(new Secret(secret))));
        headers.put("Content-Type", contentType);
        JsonObject event = GatewayEvent.of("POST", "/webhooks/coinland", headers.entrySet(), body);
        assertThat(event.getBoolean("isBase64Encoded")).isEqualTo(!contentType.equals("application/json"));
        return JsonPath.from(given().contentType("application/json")
                .body(event.toBuffer().getBytes())
                .post("/_lambda_")
                .asString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/json", "application/octet-stream"})
    void aSignedEventIsStoredByteForByteAndQueued(String contentType) {
        byte[] body = ("\uFEFF{\"t\":\"سلام 📦\",\r\n\"as\":\"" + contentType + "\"}").getBytes(UTF_8);
        JsonPath answer = post(body, contentType, "secret");

        assertThat(answer.getInt("statusCode")).isEqualTo(200);
        String id = answer.getString("headers.X-Correlation-Id");
        Settings settings = Settings.read(System.getenv());
        Jobs jobs = Storage.of(dynamoDb, sqs, () -> settings, InstantSource.system())
                .jobs();
        assertThat(jobs.payload(jobs.find(id).orElseThrow())).isEqualTo(body);
        assertThat(sqs.receiveMessage(
                                request -> request.queueUrl(settings.queue().url()))
                        .messages())
                .singleElement()
                .matches(message -> message.body().contains(id));
    }

    @Test
    void aPlainRequestReachesItsResource() {
        given().get("/health")
                .then()
                .statusCode(200)
                .header("X-Correlation-Id", startsWith("req_"))
                .body(is("ok"));
        given().get("/orders/o").then().statusCode(401).header("WWW-Authenticate", "Bearer");
    }

    @Test
    void aForgedEventIsRefused() {
        assertThat(post("{}".getBytes(UTF_8), "application/json", "guess").getInt("statusCode"))
                .isEqualTo(400);
    }
}
