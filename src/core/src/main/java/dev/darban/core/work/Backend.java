package dev.darban.core.work;

import dev.darban.core.settings.Settings;
import dev.darban.core.table.Blobs;
import dev.darban.core.table.Table;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The table, the queue, the settings and the clock: what every feature is built on. */
public record Backend(
        Table table, Blobs blobs, Jobs jobs, WorkQueue queue, Supplier<Settings> settings, InstantSource clock) {

    public static Backend of(DynamoDbClient dynamoDb, SqsClient sqs, Supplier<Settings> settings, InstantSource clock) {
        Table table = new Table(dynamoDb, () -> settings.get().table());
        Blobs blobs = new Blobs(table, () -> settings.get().retention(), clock);
        WorkQueue queue = new WorkQueue(sqs, () -> settings.get().queueUrl());
        return new Backend(table, blobs, new Jobs(table, blobs), queue, settings, clock);
    }

    public Instant now() {
        return clock.instant();
    }
}
