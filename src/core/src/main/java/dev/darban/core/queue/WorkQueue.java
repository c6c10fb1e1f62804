package dev.darban.core.queue;

import dev.darban.core.text.Durations;
import dev.darban.core.text.Json;
import java.net.URI;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** The work queue, and the dead-letter queue that its redrive policy names. */
public final class WorkQueue {
    /** Under SQS's 1 MiB, and under the 256 KiB that older queues and emulators allow. */
    public static final int MAX_MESSAGE_BYTES = 250 * 1024;

    private static final Duration MAX_DELAY = Duration.ofMinutes(15);

    /** SQS counts its 12 hours from the receive. A longer wait is served in parts. */
    private static final Duration MAX_HIDDEN = Duration.ofHours(11);

    private final SqsClient client;
    private final Supplier<String> url;
    private volatile @Nullable String deadLetterUrl;

    public WorkQueue(SqsClient client, Supplier<String> url) {
        this.client = client;
        this.url = url;
    }

    public void send(String jobId) {
        send(jobId, Duration.ZERO);
    }

    public void send(String jobId, Duration delay) {
        client.sendMessage(request -> request.queueUrl(url.get())
                .messageBody(Json.text(JobMessage.naming(jobId)))
                .delaySeconds(seconds(delay, MAX_DELAY)));
    }

    /** Retries wait this way rather than by a new send, because Lambda stops long chains of sends to its own queue. */
    public void hide(ReceivedMessage message, Duration delay) {
        client.changeMessageVisibility(request -> request.queueUrl(url.get())
                .receiptHandle(message.receiptHandle())
                .visibilityTimeout(seconds(delay, MAX_HIDDEN)));
    }

    public void sendDeadLetter(String body) {
        client.sendMessage(request -> request.queueUrl(deadLetterUrl()).messageBody(body));
    }

    public String deadLetterUrl() {
        String known = deadLetterUrl;
        if (known == null) {
            String policy = client.getQueueAttributes(
                            request -> request.queueUrl(url.get()).attributeNames(QueueAttributeName.REDRIVE_POLICY))
                    .attributes()
                    .get(QueueAttributeName.REDRIVE_POLICY);
            if (policy == null) {
                throw SdkException.create("the queue in DARBAN_QUEUE_URL has no redrive policy", null);
            }
            // SQS keeps a dead-letter queue in the same account and region, so only the name differs.
            String arn = Json.readTrusted(policy).path("deadLetterTargetArn").asText();
            known = URI.create(url.get())
                    .resolve(arn.substring(arn.lastIndexOf(':') + 1))
                    .toString();
            deadLetterUrl = known;
        }
        return known;
    }

    private static int seconds(Duration delay, Duration limit) {
        return (int) Math.max(0, Durations.min(delay, limit).plusMillis(999).toSeconds());
    }
}
