package dev.darban.core.provider;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The identity of the one event that an earlier release made of what are now several facts. */
public final class FormerIdentity {
    private final List<String> identity;

    /** The identity can hold a whole body, and thousands of facts can share it, so it is hashed once. */
    private final Map<String, String> idsBySource = new ConcurrentHashMap<>();

    public FormerIdentity(List<String> identity) {
        this.identity = identity;
    }

    public String eventId(String source) {
        return idsBySource.computeIfAbsent(source, unused -> Fact.eventId(source, identity));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FormerIdentity former && identity.equals(former.identity);
    }

    @Override
    public int hashCode() {
        return identity.hashCode();
    }
}
