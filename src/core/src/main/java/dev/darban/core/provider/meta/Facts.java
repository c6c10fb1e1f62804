package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.provider.Fact;
import dev.darban.core.provider.FormerIdentity;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The facts of one delivery, within limits that are far above what Meta sends. */
final class Facts {
    private static final int MAX_COUNT = 50_000;

    /** Every event repeats its context, so a small body could otherwise make gigabytes of events. */
    private static final long MAX_CONTEXT_BYTES = 64L * 1024 * 1024;

    private final String deliveryId;
    private final List<Fact> facts = new ArrayList<>();
    private final Map<List<String>, Integer> errorCounts = new HashMap<>();
    private long contextBytes;

    interface Splitter {
        void addParts() throws UnreadableException;
    }

    Facts(String deliveryId) {
        this.deliveryId = deliveryId;
    }

    void add(Fact fact) throws UnreadableException {
        facts.add(fact.withContext(Fields.without(fact.context(), List.of()).put("position", count())));
        contextBytes += Json.bytes(fact.context()).length;
        if (facts.size() > MAX_COUNT) {
            throw new UnreadableException("the body is past a limit: it holds more than " + MAX_COUNT + " items");
        }
        if (contextBytes > MAX_CONTEXT_BYTES) {
            throw new UnreadableException("the body is past a limit: its items' contexts add up to more than 64 MiB");
        }
    }

    /** An error may stand for one lost message, so equal ones are counted, and one with no time is new in each delivery. */
    void addError(ItemContext where, JsonNode error) throws UnreadableException {
        Fact first = where.anonymous("error", error);
        int count = errorCounts.merge(first.identity(), 1, Integer::sum);
        Fact fact = count == 1 ? first : where.anonymous("error", error, Integer.toString(count));
        boolean undated =
                where.sentAt().isEmpty() && Fields.id(error, "timestamp").isEmpty();
        add(undated ? fact.distinctPerDelivery(deliveryId) : fact);
    }

    /**
     * Adds the whole's parts, or the whole if it has none. Release 0.1.0 made one event of the whole, and the parts give
     * none while that is stored.
     */
    void addSplit(Fact whole, Splitter splitter) throws UnreadableException {
        int before = count();
        splitter.addParts();
        if (count() == before) {
            add(whole);
        } else {
            FormerIdentity former = new FormerIdentity(whole.identity());
            facts.subList(before, count()).replaceAll(part -> part.formerly(former));
        }
    }

    /**
     * A generic fact for whatever else a container held: all of it if it gave no fact since {@code countBefore}, and
     * otherwise the fields that are not known.
     */
    Optional<Fact> rest(ItemContext where, JsonNode container, Collection<String> known, int countBefore) {
        return count() == countBefore
                ? Optional.of(where.unknown(container))
                : Optional.of(Fields.without(container, known))
                        .filter(rest -> !rest.isEmpty())
                        .map(where::unknown);
    }

    void addRest(ItemContext where, JsonNode container, Collection<String> known, int countBefore)
            throws UnreadableException {
        Optional<Fact> rest = rest(where, container, known, countBefore);
        if (rest.isPresent()) {
            add(rest.get());
        }
    }

    /** After a splitter's parts, the fields that it did not know. Nothing if it found no part. */
    void addLeftovers(ItemContext where, JsonNode container, Collection<String> known, int countBefore)
            throws UnreadableException {
        if (count() > countBefore) {
            addRest(where, container, known, countBefore);
        }
    }

    int count() {
        return facts.size();
    }

    List<Fact> all() {
        return facts;
    }
}
