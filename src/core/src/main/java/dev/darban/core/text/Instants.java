package dev.darban.core.text;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

public final class Instants {
    private Instants() {}

    public static Instant latest(Instant... times) {
        return Collections.max(List.of(times));
    }

    /** Whole seconds since then, and never less than none. */
    public static long age(Instant since, Instant now) {
        return Math.max(0, Duration.between(since, now).toSeconds());
    }
}
