package dev.darban.core;

import dev.darban.core.order.OrderBook;
import dev.darban.core.queue.DeadLetters;
import dev.darban.core.runner.Replay;
import dev.darban.core.search.Search;
import dev.darban.core.table.Table;
import java.time.InstantSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Wires what an operator's commands and the console do to a deployment. */
public record Operator(Search search, Replay replay, DeadLetters deadLetters, OrderBook orders, Table table) {
    public static Operator of(DynamoDbClient dynamoDb, SqsClient sqs, Settings settings, InstantSource clock) {
        Storage storage = Storage.of(dynamoDb, sqs, () -> settings, clock);
        return new Operator(
                new Search(storage.table(), storage.jobs(), clock),
                new Replay(storage.jobs(), storage.queue(), clock),
                new DeadLetters(storage.jobs(), storage.queue(), sqs),
                storage.orders(),
                storage.table());
    }
}
