package dev.darban.e2e.faults;

import dev.darban.core.job.Job;
import dev.darban.core.text.Json;
import dev.darban.e2e.harness.Stack;
import dev.darban.local.lambda.Triggers;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;

/** Drives the worker by hand through one case at a time, and sets aside what earlier cases have left in the queue. */
final class Crank {
    private final Stack stack;
    private final List<Message> setAside = new ArrayList<>();
    private Instant caseStart = Instant.EPOCH;

    Crank(Stack stack) {
        this.stack = stack;
    }

    void startCase() {
        caseStart = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    /** Gives each of this case's messages to the worker. One that a fault has touched waits for {@link #letGo}. */
    void drain() {
        for (List<Message> batch = receive(); !batch.isEmpty(); batch = receive()) {
            for (Message message : batch) {
                Optional<Job> job = stack.storage
                        .jobs()
                        .find(Json.readTrusted(message.body()).path("job").asText());
                boolean current = job.filter(
                                found -> !found.header().createdAt().isBefore(caseStart))
                        .isPresent();
                Optional<JsonObject> answer = current ? invoke(Triggers.sqsEvent(List.of(message))) : Optional.empty();
                if (answer.isEmpty()) {
                    setAside.add(message);
                } else if (answer.get().getJsonArray("batchItemFailures").isEmpty()) {
                    delete(message);
                }
            }
        }
    }

    void loseMessages() {
        receive().forEach(this::delete);
    }

    /** A tick that fails is followed by the next. */
    void tick() {
        JsonObject tick = JsonObject.of("source", "aws.events");
        if (invoke(tick).isEmpty()) {
            invoke(tick);
        }
    }

    void letGo() {
        setAside.forEach(message -> stack.sqs.changeMessageVisibility(request -> request.queueUrl(stack.queueUrl())
                .receiptHandle(message.receiptHandle())
                .visibilityTimeout(0)));
    }

    private List<Message> receive() {
        return stack.sqs
                .receiveMessage(request -> request.queueUrl(stack.queueUrl())
                        .maxNumberOfMessages(10)
                        .visibilityTimeout(3600)
                        .messageSystemAttributeNames(MessageSystemAttributeName.ALL))
                .messages();
    }

    private void delete(Message message) {
        stack.sqs.deleteMessage(request -> request.queueUrl(stack.queueUrl()).receiptHandle(message.receiptHandle()));
    }

    private Optional<JsonObject> invoke(JsonObject event) {
        try {
            return stack.functions.worker().invoke(event.toBuffer()).map(Buffer::toJsonObject);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
