package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.provider.Fact;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The facts of one delivery, within limits that are far above what Meta sends. */
final class Facts {
    private static final int MAX_COUNT = 50_000;

    /** Every event repeats its context, so a small body could otherwise make gigabytes of events. */
    private static final long MAX_CONTEXT_BYTES = 64L * 1024 * 1024;

    private final List<Fact> facts = new ArrayList<>();
    private long contextBytes;

    void add(Fact fact) throws UnreadableException {
        facts.add(fact);
        contextBytes += Json.bytes(fact.context()).length;
        if (facts.size() > MAX_COUNT) {
            throw new UnreadableException("the body is past a limit: it holds more than " + MAX_COUNT + " items");
        }
        if (contextBytes > MAX_CONTEXT_BYTES) {
            throw new UnreadableException("the body is past a limit: its items' contexts add up to more than 64 MiB");
        }
    }

    /**
     * Adds a generic fact for whatever else a container held: all of it if it gave no fact since {@code countBefore},
     * and otherwise the fields that are not known.
     */
    void addRest(ItemContext where, JsonNode container, Collection<String> known, int countBefore)
            throws UnreadableException {
        ObjectNode rest = Fields.without(container, known);
        if (count() == countBefore) {
            add(where.unknown(container));
        } else if (!rest.isEmpty()) {
            add(where.unknown(rest));
        }
    }

    int count() {
        return facts.size();
    }

    List<Fact> all() {
        return facts;
    }
}
