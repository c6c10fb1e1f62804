package dev.darban.core.settings;

import dev.darban.core.telemetry.Log;
import dev.darban.core.telemetry.Metric;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

/** The settings as they are now. However many callers ask, the secret is read at most once a second. */
public final class LiveSettings implements Supplier<Settings> {
    /** A request is never refused on a copy older than this. */
    public static final Duration FRESH = Duration.ofSeconds(5);

    /** No copy older than this is used while the secret can be read. */
    public static final Duration RELOAD = Duration.ofSeconds(60);

    private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);

    private final Supplier<Map<String, String>> source;
    private final InstantSource clock;
    private @Nullable Settings copy;
    private Instant readAt = Instant.EPOCH;
    private @Nullable RuntimeException failure;
    private Instant failedAt = Instant.EPOCH;

    public LiveSettings(Supplier<Map<String, String>> source, InstantSource clock) {
        this.source = source;
        this.clock = clock;
    }

    /** The environment, overridden by the secret that {@code DARBAN_SECRET_ID} names, if it names one. */
    public static LiveSettings ofFunction(Map<String, String> environment, InstantSource clock) {
        String id = environment.getOrDefault(Settings.SECRET_ID, "");
        if (id.isBlank()) {
            return new LiveSettings(() -> environment, clock);
        }
        SecretsManagerClient client = SecretsManagerClient.builder()
                .httpClientBuilder(ApacheHttpClient.builder().socketTimeout(Duration.ofSeconds(1)))
                .overrideConfiguration(configuration -> configuration.apiCallTimeout(Duration.ofSeconds(2)))
                .build();
        SettingsSecret secret = new SettingsSecret(client, id.strip());
        return new LiveSettings(
                () -> {
                    Map<String, String> merged = new HashMap<>(environment);
                    merged.putAll(secret.read());
                    return merged;
                },
                clock);
    }

    /** Falls back on the last good copy when the secret cannot be read or has been made invalid. */
    @Override
    public synchronized Settings get() {
        try {
            return noOlderThan(RELOAD);
        } catch (RuntimeException e) {
            if (copy == null) {
                throw e;
            }
            return copy;
        }
    }

    /** For a caller about to refuse a request. Throws if no fresh copy can be had. */
    public synchronized Settings fresh() {
        return noOlderThan(FRESH);
    }

    private Settings noOlderThan(Duration age) {
        Instant now = clock.instant();
        if (copy != null && !now.isAfter(readAt.plus(age))) {
            return copy;
        }
        if (failure != null && now.isBefore(failedAt.plus(AFTER_FAILURE))) {
            throw failure;
        }
        try {
            Settings read = Settings.read(source.get());
            reportUnknownNames(read);
            copy = read;
            readAt = now;
            return read;
        } catch (RuntimeException e) {
            failure = e;
            failedAt = clock.instant();
            Log.error("settings.failed", e)
                    .with("message", String.valueOf(e.getMessage()))
                    .count(Metric.SETTINGS_FAILURES)
                    .write();
            throw e;
        }
    }

    private void reportUnknownNames(Settings read) {
        read.unknownNames().stream()
                .filter(name -> copy == null || !copy.unknownNames().contains(name))
                .forEach(name -> Log.warning("settings.unknown")
                        .with("message", name + " is not a setting, and has no effect")
                        .write());
    }
}
