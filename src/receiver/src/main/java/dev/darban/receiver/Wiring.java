package dev.darban.receiver;

import dev.darban.core.Receiver;
import dev.darban.core.Settings;
import dev.darban.core.WarmUp;
import dev.darban.core.settings.LiveSettings;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.InstantSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Builds the handlers at start-up, so that a function with wrong settings does not start. */
class Wiring {
    @Produces
    @Singleton
    @Startup
    Receiver receiver(DynamoDbClient dynamoDb, SqsClient sqs) {
        LiveSettings<Settings> settings = Settings.ofFunction(System.getenv(), InstantSource.system());
        WarmUp.run(dynamoDb, sqs, settings, System.getenv());
        return new Receiver(dynamoDb, sqs, settings, InstantSource.system());
    }
}
