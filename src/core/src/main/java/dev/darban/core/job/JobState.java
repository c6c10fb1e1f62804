package dev.darban.core.job;

import dev.darban.core.table.Lane;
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

    Lane lane() {
        return new Lane(label());
    }
}
