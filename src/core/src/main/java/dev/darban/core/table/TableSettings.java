package dev.darban.core.table;

import dev.darban.core.settings.Values;
import dev.darban.core.text.Durations;
import java.time.Duration;

/** @param retention how long finished work is kept */
public record TableSettings(String name, Duration retention) {
    /** Meta retries for seven days, and a retry is only known for one while the first copy is kept. */
    private static final Duration MIN_RETENTION = Duration.ofDays(8);

    public static TableSettings read(Values values) {
        return new TableSettings(
                values.required("TABLE", "it names the DynamoDB table"),
                values.parsed("RETENTION", TableSettings::retention).orElse(Duration.ofDays(30)));
    }

    private static Duration retention(String text) {
        Duration retention = Durations.parse(text);
        if (retention.compareTo(MIN_RETENTION) < 0) {
            throw new IllegalArgumentException("must be at least 8d, because Meta retries for seven days");
        }
        return retention;
    }
}
