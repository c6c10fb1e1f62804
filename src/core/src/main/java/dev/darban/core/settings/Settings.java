package dev.darban.core.settings;

import dev.darban.core.text.Durations;
import dev.darban.core.work.Backoff;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * One checked reading of every setting; docs/configuration.md describes them.
 *
 * @param sweepAfter how long work may be overdue before the sweeper queues it again
 * @param local whether this is {@code darban dev}, which allows plain http and has no default API host
 * @param unknownNames {@code DARBAN_*} names that mean nothing, most likely typing mistakes
 */
public record Settings(
        String table,
        String queueUrl,
        Map<String, Source> sources,
        List<DestinationSettings> destinations,
        List<Secret> ordersTokens,
        Backoff retry,
        Duration retention,
        Duration sweepAfter,
        boolean local,
        List<String> unknownNames) {

    public static final String SECRET_ID = "DARBAN_SECRET_ID";

    /** Meta retries for seven days, and a retry is only known for one while the first copy is kept. */
    private static final Duration MIN_RETENTION = Duration.ofDays(8);

    /** @throws InvalidSettingsException naming every problem */
    public static Settings read(Map<String, String> raw) {
        Values values = new Values(raw);
        values.text("SECRET_ID");
        boolean local = values.text("LOCAL").filter("true"::equals).isPresent();
        Settings settings = new Settings(
                values.required("TABLE", "it names the DynamoDB table"),
                values.required("QUEUE_URL", "it names the SQS work queue"),
                Source.readAll(values.under("SOURCES"), local),
                DestinationSettings.readAll(values.under("DESTINATIONS"), local),
                values.under("ORDERS").secrets("TOKEN", token -> {}),
                new Backoff(
                        values.parsed("RETRY_BASE", Durations::positive).orElse(Duration.ofSeconds(5)),
                        values.parsed("RETRY_MAX_DELAY", Durations::positive).orElse(Duration.ofHours(4)),
                        values.parsed("RETRY_MAX_ATTEMPTS", Settings::attempts).orElse(20)),
                values.parsed("RETENTION", Settings::retention).orElse(Duration.ofDays(30)),
                values.parsed("SWEEP_AFTER", Durations::positive).orElse(Duration.ofMinutes(2)),
                local,
                values.unread());
        if (!values.problems().isEmpty()) {
            throw new InvalidSettingsException(values.problems());
        }
        return settings;
    }

    public Optional<Source> source(String name) {
        return Optional.ofNullable(sources.get(name.toLowerCase(Locale.ROOT)));
    }

    private static Duration retention(String text) {
        Duration retention = Durations.parse(text);
        if (retention.compareTo(MIN_RETENTION) < 0) {
            throw new IllegalArgumentException("must be at least 8d, because Meta retries for seven days");
        }
        return retention;
    }

    private static int attempts(String text) {
        if (!text.matches("[1-9]\\d{0,3}")) {
            throw new IllegalArgumentException("must be a whole number from 1 to 9999");
        }
        return Integer.parseInt(text);
    }
}
