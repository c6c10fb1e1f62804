package dev.darban.core;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.queue.QueueSettings;
import dev.darban.core.queue.WorkQueue;
import dev.darban.core.settings.InvalidSettingsException;
import dev.darban.core.settings.LiveSettings;
import dev.darban.core.table.Table;
import dev.darban.core.table.TableSettings;
import dev.darban.core.telemetry.Log;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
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

    /** A sender may be waiting for this instance to start. */
    private static final long MAX_WAIT_MILLIS = 300;

    private WarmUp() {}

    /**
     * A call that fails is left for the first request to repeat.
     *
     * @throws InvalidSettingsException so that a function with wrong settings does not start
     */
    public static void run(
            DynamoDbClient dynamoDb, SqsClient sqs, LiveSettings<Settings> settings, Map<String, String> environment) {
        Function<String, Optional<String>> setting = name -> Optional.ofNullable(environment.get(name));
        ExecutorService threads = Executors.newCachedThreadPool(Parallel.daemons("warm-up"));
        CompletableFuture<Void> connections = CompletableFuture.allOf(
                        CompletableFuture.runAsync(
                                () -> attempt(() -> setting.apply("DARBAN_TABLE")
                                        .ifPresent(name -> new Table(
                                                        dynamoDb, () -> new TableSettings(name, Duration.ZERO))
                                                .get("warm_up"))),
                                threads),
                        CompletableFuture.runAsync(
                                () -> attempt(() -> setting.apply("DARBAN_QUEUE_URL")
                                        .ifPresent(url -> new WorkQueue(
                                                        sqs, () -> new QueueSettings(url, url, url, Duration.ZERO))
                                                .deadLetterUrl())),
                                threads))
                .completeOnTimeout(null, MAX_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        threads.shutdown();
        attempt(settings::get);
        Parallel.join(connections);
    }

    private static void attempt(Runnable call) {
        try {
            call.run();
        } catch (SdkException e) {
            Log.error("startup.fault", e)
                    .with("next", "the first request tries again")
                    .write();
        }
    }
}
