package dev.darban.core;

import dev.darban.core.held.HeldRequests;
import dev.darban.core.job.Jobs;
import dev.darban.core.order.OrderBook;
import dev.darban.core.queue.WorkQueue;
import dev.darban.core.table.Blobs;
import dev.darban.core.table.Table;
import java.time.InstantSource;
import java.util.function.Supplier;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The table and the queue, as both functions and the command wire them. No feature is given this whole. */
public record Storage(Table table, Blobs blobs, Jobs jobs, WorkQueue queue, OrderBook orders, HeldRequests held) {
    public static Storage of(DynamoDbClient dynamoDb, SqsClient sqs, Supplier<Settings> settings, InstantSource clock) {
        Table table = new Table(dynamoDb, () -> settings.get().table());
        Blobs blobs = new Blobs(table, clock);
        WorkQueue queue = new WorkQueue(sqs, () -> settings.get().queue());
        return new Storage(
                table,
                blobs,
                new Jobs(table, blobs),
                queue,
                new OrderBook(table, blobs, clock),
                new HeldRequests(table, blobs, clock));
    }
}
