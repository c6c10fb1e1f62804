package dev.darban.core;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.queue.WorkQueue;
import dev.darban.core.settings.InvalidSettingsException;
import dev.darban.core.settings.LiveSettings;
import dev.darban.core.table.Table;
import dev.darban.core.table.TableSettings;
import dev.darban.core.telemetry.Log;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.http.conn.util.PublicSuffixMatcherLoader;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Lambda gives start-up a full CPU and a request only a share, so the slow first calls are made here, side by side. */
public final class WarmUp {
    static {
        // Apache's client parses this list before it first connects. A native build does it here, and saves 5 ms a
        // start.
        PublicSuffixMatcherLoader.getDefault();
    }

    private WarmUp() {}

    /**
     * A call that fails is left for the first request to repeat.
     *
     * @throws InvalidSettingsException so that a function with wrong settings does not start
     */
    public static void run(
            DynamoDbClient dynamoDb, SqsClient sqs, LiveSettings<Settings> settings, Map<String, String> environment) {
        Function<String, Optional<String>> setting = name -> Optional.ofNullable(environment.get(name));
        List<Runnable> calls = List.of(
                () -> setting.apply("DARBAN_TABLE")
                        .ifPresent(name ->
                                new Table(dynamoDb, () -> new TableSettings(name, Duration.ZERO)).get("warm_up")),
                () -> setting.apply("DARBAN_QUEUE_URL").ifPresent(url -> new WorkQueue(sqs, () -> url).deadLetterUrl()),
                settings::get);
        Parallel.each(calls, calls.size(), call -> {
            try {
                call.run();
            } catch (SdkException e) {
                Log.error("startup.fault", e)
                        .with("next", "the first request tries again")
                        .write();
            }
        });
    }
}
