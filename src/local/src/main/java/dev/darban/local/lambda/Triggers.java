package dev.darban.local.lambda;

import dev.darban.local.Loopback;
import dev.darban.local.Template;
import dev.darban.local.aws.Endpoints;
import dev.darban.local.aws.Provisioned;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;

/** Stands in for the worker's event source mappings and its schedule. */
public final class Triggers implements AutoCloseable {
    private static final Buffer TICK = JsonObject.of("source", "aws.events", "detail-type", "Scheduled Event")
            .toBuffer();

    /** Lambda's least concurrency for a mapping, which the priority and the backlog queue each get. */
    private static final int POLLERS = 2;

    public static final int OTHER_POLLERS = 2 * POLLERS;

    private final LocalFunction worker;
    private final SqsClient sqs;

    private final int batchSize;
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean closed;

    public Triggers(
            LocalFunction worker,
            Template template,
            SqsClient sqs,
            Provisioned queues,
            int workQueuePollers,
            Duration tick) {
        this.worker = worker;
        this.sqs = sqs;

        batchSize = template.properties("Worker")
                .requiredAt("/Events/Messages/Properties/BatchSize")
                .asInt();
        Stream.of(
                        Collections.nCopies(workQueuePollers, queues.queueUrl()),
                        Collections.nCopies(POLLERS, queues.priorityQueueUrl()),
                        Collections.nCopies(POLLERS, queues.backlogQueueUrl()))
                .flatMap(List::stream)
                .forEach(queueUrl -> repeat(() -> poll(queueUrl), Duration.ZERO));
        repeat(() -> worker.invoke(TICK), tick);
    }

    public static JsonObject sqsEvent(String queueUrl, List<Message> messages) {
        return JsonObject.of(
                "Records",
                messages.stream()
                        .map(message -> JsonObject.of(
                                "eventSource", "aws:sqs",
                                "eventSourceARN",
                                        "arn:aws:sqs:" + Endpoints.REGION + ":000000000000:"
                                                + queueUrl.replaceFirst(".*/", ""),
                                "messageId", message.messageId(),
                                "receiptHandle", message.receiptHandle(),
                                "body", message.body(),
                                "attributes", message.attributesAsStrings()))
                        .toList());
    }

    @Override
    public void close() {
        closed = true;
        threads.forEach(Thread::interrupt);
    }

    /** A failed invocation deletes nothing, so its messages come back after the queue's visibility timeout. */
    private void poll(String queueUrl) throws InterruptedException {
        List<Message> messages = sqs.receiveMessage(request -> request.queueUrl(queueUrl)
                        .maxNumberOfMessages(batchSize)
                        .messageSystemAttributeNames(MessageSystemAttributeName.ALL)
                        .waitTimeSeconds(2))
                .messages();
        if (!messages.isEmpty() && !closed) {
            worker.invoke(sqsEvent(queueUrl, messages).toBuffer())
                    .ifPresent(answer -> delete(queueUrl, messages, answer.toJsonObject()));
        }
    }

    private void delete(String queueUrl, List<Message> messages, JsonObject answer) {
        List<String> kept = answer.getJsonArray("batchItemFailures").stream()
                .map(failure -> ((JsonObject) failure).getString("itemIdentifier"))
                .toList();
        List<DeleteMessageBatchRequestEntry> handled = messages.stream()
                .filter(message -> !kept.contains(message.messageId()))
                .map(message -> DeleteMessageBatchRequestEntry.builder()
                        .id(message.messageId())
                        .receiptHandle(message.receiptHandle())
                        .build())
                .toList();
        if (!handled.isEmpty()) {
            sqs.deleteMessageBatch(request -> request.queueUrl(queueUrl).entries(handled));
        }
    }

    private void repeat(Step step, Duration pause) {
        threads.add(Loopback.daemon("trigger", () -> {
            try {
                while (!closed) {
                    try {
                        step.run();
                        Thread.sleep(pause.toMillis());
                    } catch (SdkException queueUnavailable) {
                        Thread.sleep(500);
                    }
                }
            } catch (InterruptedException closing) {
                Thread.currentThread().interrupt();
            }
        }));
    }

    private interface Step {
        void run() throws InterruptedException;
    }
}
