package dev.darban.cli;

import dev.darban.core.settings.DestinationSettings;
import dev.darban.core.settings.Holder;
import dev.darban.core.settings.Settings;
import dev.darban.core.settings.SettingsSecret;
import dev.darban.core.settings.Source;
import dev.darban.core.work.Backend;
import dev.darban.core.work.DeadLetters;
import dev.darban.local.aws.Endpoints;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/**
 * A stack or a running {@code darban dev}, as the operator's commands see it.
 *
 * @param outputs the stack's outputs, which {@code darban dev} gives under the same names
 */
public record Deployment(
        Map<String, String> outputs,
        Supplier<DynamoDbClient> dynamoDb,
        Supplier<SqsClient> sqs,
        Supplier<SecretsManagerClient> secretsManager) {

    public static final String API_URL = "ApiUrl";
    public static final String TABLE = "TableName";
    public static final String QUEUE_URL = "QueueUrl";
    public static final String RECEIVER_SECRET = "ReceiverSecret";
    public static final String WORKER_SECRET = "WorkerSecret";
    public static final String SANDBOX_URL = "SandboxUrl";

    public static Deployment at(Endpoints endpoints, Map<String, String> outputs) {
        return new Deployment(
                outputs,
                endpoints::dynamoDbClient,
                endpoints::sqsClient,
                () -> Endpoints.client(SecretsManagerClient.builder(), endpoints.secretsManager()));
    }

    public String output(String name) {
        return optionalOutput(name)
                .orElseThrow(() -> Failure.unreachable("the stack has no output " + name + "; is it Darban's?"));
    }

    public Optional<String> optionalOutput(String name) {
        return Optional.ofNullable(outputs.get(name)).filter(value -> !value.isEmpty());
    }

    public boolean isDev() {
        return outputs.containsKey(SANDBOX_URL);
    }

    public SettingsSecret secret(Holder holder) {
        return new SettingsSecret(
                secretsManager.get(), output(holder == Holder.RECEIVER ? RECEIVER_SECRET : WORKER_SECRET));
    }

    /** The settings of a function whose secret holds these values. */
    public Settings settingsWith(Map<String, String> secretValues) {
        Map<String, String> all = new HashMap<>(Map.of(
                "DARBAN_TABLE", output(TABLE),
                "DARBAN_QUEUE_URL", output(QUEUE_URL),
                "DARBAN_LOCAL", Boolean.toString(isDev())));
        optionalOutput("DestinationUrl")
                .ifPresentOrElse(
                        url -> all.put(DestinationSettings.setting("app", "URL"), url),
                        () -> optionalOutput("OutputQueueUrl")
                                .ifPresent(url -> all.put(DestinationSettings.setting("output", "QUEUE_URL"), url)));
        all.putAll(secretValues);
        return Settings.read(all);
    }

    public Settings settings(Holder holder) {
        return settingsWith(secret(holder).read());
    }

    public Source source(String name) {
        return source(settings(Holder.RECEIVER), name);
    }

    public static Source source(Settings settings, String name) {
        return settings.source(name)
                .orElseThrow(() -> Failure.usage("there is no source " + name + "; there are "
                        + String.join(", ", settings.sources().keySet()) + ", and setting "
                        + Source.setting(name, "PROVIDER") + " adds one"));
    }

    /** Needs no access to the secrets. */
    public Backend backend() {
        Settings settings = settingsWith(Map.of());
        return Backend.of(dynamoDb.get(), sqs.get(), () -> settings, InstantSource.system());
    }

    public DeadLetters deadLetters(Backend backend) {
        return new DeadLetters(backend, sqs.get());
    }
}
