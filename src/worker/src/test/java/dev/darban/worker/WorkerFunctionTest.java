package dev.darban.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.Context;
import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.Settings;
import dev.darban.core.Storage;
import dev.darban.core.destination.Event;
import dev.darban.core.destination.EventHandler;
import dev.darban.core.job.JobHeader;
import dev.darban.core.order.ReconciliationProgress;
import dev.darban.core.table.Aliases;
import dev.darban.core.text.Json;
import dev.darban.local.lambda.Triggers;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.junit.QuarkusTest;
import io.vertx.core.json.JsonObject;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;

@QuarkusTest
@QuarkusTestResource(StandIns.class)
class WorkerFunctionTest {
    @Inject
    WorkerFunction function;

    @Inject
    Alerts alerts;

    @Inject
    DynamoDbClient dynamoDb;

    @Inject
    SqsClient sqs;

    @Singleton
    static class Alerts implements EventHandler {
        final Queue<String> handled = new ConcurrentLinkedQueue<>();

        @Override
        public String name() {
            return "alerts";
        }

        @Override
        public void handle(Event event) {
            handled.add(event.data().asText());
        }
    }

    /** Quarkus's mock event server gives no deadline, which the worker needs. */
    private JsonNode invoke(JsonObject event) throws IOException {
        Context context = (Context) Proxy.newProxyInstance(
                Context.class.getClassLoader(), new Class<?>[] {Context.class}, (proxy, method, arguments) -> 60_000);
        ByteArrayOutputStream answer = new ByteArrayOutputStream();
        function.handleRequest(new ByteArrayInputStream(event.toBuffer().getBytes()), answer, context);
        return Json.readTrusted(answer.toByteArray());
    }

    @Test
    void aBeanGetsWhatIsDueAndOnlyTheMessageThatMustWaitIsReported() throws IOException {
        Settings settings = Settings.read(System.getenv());
        Storage storage = Storage.of(dynamoDb, sqs, () -> settings, InstantSource.system());
        Map.of("due", 0, "early", 600).forEach((name, wait) -> {
            JobHeader label = new JobHeader(
                    "dlv_" + name, "flux", "flux.delivery", name, Instant.now(), Aliases.NONE, Map.of("id", name));
            storage.jobs()
                    .save(storage.jobs()
                            .draft(
                                    label,
                                    "\"سلام\"".getBytes(UTF_8),
                                    Instant.now().plusSeconds(wait)));
            storage.queue().send(label);
        });
        List<Message> batch = sqs.receiveMessage(
                        request -> request.queueUrl(settings.queue().url()).maxNumberOfMessages(10))
                .messages();

        JsonNode answer = invoke(Triggers.sqsEvent(settings.queue().url(), batch));

        assertThat(alerts.handled).containsExactly("سلام");
        assertThat(answer.findValuesAsText("itemIdentifier"))
                .isEqualTo(batch.stream()
                        .filter(message -> message.body().contains("early"))
                        .map(Message::messageId)
                        .toList());
        assertThat(ReconciliationProgress.latest(storage.table())).isEmpty();
        invoke(JsonObject.of("source", "aws.events"));
        assertThat(ReconciliationProgress.latest(storage.table())).isPresent();
    }
}
