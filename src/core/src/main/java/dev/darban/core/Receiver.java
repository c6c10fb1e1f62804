package dev.darban.core;

import dev.darban.core.delivery.Intake;
import dev.darban.core.delivery.Verifier;
import dev.darban.core.http.Fetcher;
import dev.darban.core.order.CheckScheduler;
import dev.darban.core.order.OrderRoutes;
import dev.darban.core.order.StatusRoute;
import dev.darban.core.settings.LiveSettings;
import java.time.InstantSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Wires the handlers behind the receiver's routes. */
public final class Receiver {
    private final Intake intake;
    private final OrderRoutes orders;
    private final StatusRoute orderStatus;

    public Receiver(DynamoDbClient dynamoDb, SqsClient sqs, LiveSettings<Settings> settings, InstantSource clock) {
        Storage storage = Storage.of(dynamoDb, sqs, settings, clock);
        CheckScheduler checks =
                new CheckScheduler(storage.jobs(), storage.queue(), settings.map(Settings::retry), clock);
        intake = new Intake(
                storage.jobs(),
                storage.queue(),
                storage.held(),
                new Verifier(Fetcher.overHttp(clock)),
                settings.map(Settings::sources),
                clock);
        orders = new OrderRoutes(storage.orders(), checks, settings.map(Settings::orders), clock);
        orderStatus = new StatusRoute(storage.orders(), checks, clock);
    }

    public Intake intake() {
        return intake;
    }

    public OrderRoutes orders() {
        return orders;
    }

    public StatusRoute orderStatus() {
        return orderStatus;
    }
}
