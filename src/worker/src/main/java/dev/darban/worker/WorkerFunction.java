package dev.darban.worker;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestStreamHandler;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.Settings;
import dev.darban.core.WarmUp;
import dev.darban.core.Worker;
import dev.darban.core.concurrent.Timer;
import dev.darban.core.destination.EventHandler;
import dev.darban.core.queue.ReceivedMessage;
import dev.darban.core.settings.LiveSettings;
import dev.darban.core.text.Json;
import io.quarkus.arc.All;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Translates between Lambda's events and the {@link Worker}. Whatever is not a batch from SQS is a tick. */
@Startup
@Singleton
public class WorkerFunction implements RequestStreamHandler {
    private final Worker worker;

    WorkerFunction(DynamoDbClient dynamoDb, SqsClient sqs, @All List<EventHandler> handlers) {
        LiveSettings<Settings> settings = Settings.ofFunction(System.getenv(), InstantSource.system());
        WarmUp.run(dynamoDb, sqs, settings, System.getenv());
        worker = new Worker(dynamoDb, sqs, settings, handlers, Timer.SYSTEM, new Random());
    }

    @Override
    public void handleRequest(InputStream input, OutputStream output, Context context) throws IOException {
        JsonNode event = Json.readTrusted(input.readAllBytes());
        Instant deadline = Instant.now().plusMillis(context.getRemainingTimeInMillis());
        ObjectNode answer = Json.object();
        if (event.has("Records")) {
            List<ReceivedMessage> batch = event.path("Records")
                    .valueStream()
                    .map(WorkerFunction::read)
                    .toList();
            ArrayNode failures = answer.putArray("batchItemFailures");
            worker.consume(batch, deadline).forEach(id -> failures.addObject().put("itemIdentifier", id));
        } else {
            worker.tick(deadline);
        }
        output.write(Json.bytes(answer));
    }

    private static ReceivedMessage read(JsonNode record) {
        return new ReceivedMessage(
                record.path("messageId").asText(),
                record.path("eventSourceARN").asText(),
                record.path("receiptHandle").asText(),
                record.path("body").asText(),
                record.at("/attributes/ApproximateReceiveCount").asInt(1));
    }
}
