package dev.darban.core.job;

import java.util.Locale;

public enum JobState {
    PENDING,
    DONE,
    IGNORED,
    DEAD;

    public static JobState of(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
