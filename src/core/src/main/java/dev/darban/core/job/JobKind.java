package dev.darban.core.job;

import java.util.Optional;
import java.util.stream.Stream;

/** What a job is, which the start of its id tells. */
public enum JobKind {
    DELIVERY("dlv_"),
    EVENT("evt_"),
    CHECK("chk_");

    private final String prefix;

    JobKind(String prefix) {
        this.prefix = prefix;
    }

    public static Optional<JobKind> of(String id) {
        return Stream.of(values()).filter(kind -> kind.owns(id)).findFirst();
    }

    public String id(String hash) {
        return prefix + hash;
    }

    public boolean owns(String id) {
        return id.startsWith(prefix) && id.length() <= 64;
    }
}
