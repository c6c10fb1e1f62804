package dev.darban.worker;

import dev.darban.local.aws.LocalAws;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.nio.file.Path;
import java.util.Map;

public class StandIns implements QuarkusTestResourceLifecycleManager {
    private LocalAws aws;

    @Override
    public Map<String, String> start() {
        aws = LocalAws.provisionedFrom(Path.of(System.getProperty("darban.checkout")));
        return Map.of(
                "quarkus.dynamodb.endpoint-override",
                aws.endpoints().dynamoDb(),
                "quarkus.sqs.endpoint-override",
                aws.endpoints().sqs(),
                "quarkus.lambda.mock-event-server.test-port",
                "0");
    }

    @Override
    public void stop() {
        aws.close();
    }
}
