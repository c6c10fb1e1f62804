package dev.darban.core.work;

import dev.darban.core.table.Lane;
import java.util.Locale;

public enum State {
    PENDING,
    DONE,
    IGNORED,
    DEAD;

    public static State of(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Lane lane() {
        return new Lane(label());
    }
}
