package dev.darban.core.destination;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.job.JobHeader;
import dev.darban.core.queue.WorkQueue;
import dev.darban.core.runner.Outcome;
import dev.darban.core.text.Json;
import java.time.Duration;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Sends events to an SQS queue. One that is too large arrives as a reference, marked {@code "truncated": true}. */
record QueueDestination(SqsClient sqs, String url, Duration timeout) implements Destination {

    @Override
    public Outcome send(JobHeader header, byte[] event) {
        ObjectNode json = (ObjectNode) Json.readTrusted(event);
        String whole = Json.text(json);
        boolean fits = whole.getBytes(UTF_8).length <= WorkQueue.MAX_MESSAGE_BYTES;
        String body = fits
                ? whole
                : Json.text(json.retain("id", "type", "timestamp", "source", "correlation_id")
                        .put("truncated", true));
        try {
            sqs.sendMessage(request -> {
                request.queueUrl(url).messageBody(body).overrideConfiguration(call -> call.apiCallTimeout(timeout));
                if (url.endsWith(".fifo")) {
                    request.messageGroupId(header.source()).messageDeduplicationId(header.id());
                }
            });
            return new Outcome.Done(fits ? "queued" : "queued as a reference");
        } catch (SdkException e) {
            return new Outcome.Failed(e.getClass().getSimpleName(), String.valueOf(e.getMessage()));
        }
    }
}
