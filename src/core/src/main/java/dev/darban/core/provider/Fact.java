package dev.darban.core.provider;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.job.JobKind;
import dev.darban.core.subject.SubjectUpdate;
import dev.darban.core.text.Ids;
import dev.darban.core.text.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One thing that a delivery reports, on its way to becoming an event.
 *
 * @param identity equal for every copy of the fact within a source, and for nothing else
 * @param aliases up to three ids that an operator may search for
 * @param essence see {@link #distinctBy}
 * @param delivery see {@link #distinctPerDelivery}
 * @param former see {@link #formerly}
 */
public record Fact(
        List<String> identity,
        String type,
        JsonNode data,
        ObjectNode context,
        List<String> aliases,
        Handling handling,
        Optional<UnaryOperator<JsonNode>> essence,
        Optional<String> delivery,
        Optional<FormerIdentity> former) {

    private static final int MAX_TYPE_PART = 100;
    private static final Pattern NOT_IN_A_TYPE = Pattern.compile("[^\\w./:-]");

    public Fact(
            List<String> identity,
            String type,
            JsonNode data,
            ObjectNode context,
            List<String> aliases,
            Handling handling) {
        this(identity, type, data, context, aliases, handling, Optional.empty(), Optional.empty(), Optional.empty());
    }

    /**
     * For an identity that its provider does not promise to be unique. The first fact to come keeps the identity's id,
     * and one whose data has another essence becomes an event of its own.
     *
     * @param essence the data without what a retry changes; it must leave its argument as it is
     */
    public Fact distinctBy(UnaryOperator<JsonNode> essence) {
        return new Fact(identity, type, data, context, aliases, handling, Optional.of(essence), delivery, former);
    }

    /**
     * For a fact that has neither an id nor a time, and so is new in each delivery. The first to come keeps the
     * identity's id.
     */
    public Fact distinctPerDelivery(String deliveryId) {
        return new Fact(identity, type, data, context, aliases, handling, essence, Optional.of(deliveryId), former);
    }

    /** For a fact that an earlier release reported within another event. It gives no event while that one is stored. */
    public Fact formerly(FormerIdentity whole) {
        return new Fact(identity, type, data, context, aliases, handling, essence, delivery, Optional.of(whole));
    }

    public Fact withContext(ObjectNode other) {
        return new Fact(identity, type, data, other, aliases, handling, essence, delivery, former);
    }

    /** Whether another fact with this identity becomes an event too. */
    public boolean hasVariants() {
        return essence.isPresent() || delivery.isPresent();
    }

    /** Tells this fact's content from that of others with its identity. */
    public String digest() {
        return digestOf(data);
    }

    public String digestOf(JsonNode otherData) {
        return Json.digest(essence.orElse(UnaryOperator.identity()).apply(otherData));
    }

    /** This fact, for when other content has taken its identity. */
    public Fact variant() {
        return new Fact(
                Stream.concat(identity.stream(), Stream.of("content", delivery.orElseGet(this::digest)))
                        .toList(),
                type,
                data,
                context,
                aliases,
                handling,
                essence,
                delivery,
                former);
    }

    /** A fact that the provider has an id for, and that needs nothing before it is delivered. */
    public static Fact withId(String id, String type, JsonNode data, ObjectNode context) {
        return new Fact(List.of(id), type, data, context, List.of(id), new Handling.Deliver());
    }

    /** A provider's own name for a type, made safe for patterns, logs and index entries. */
    public static String typePart(String text) {
        return NOT_IN_A_TYPE
                .matcher(text.substring(0, Math.min(text.length(), MAX_TYPE_PART)))
                .replaceAll("_");
    }

    public String eventId(String source) {
        return eventId(source, identity);
    }

    static String eventId(String source, List<String> identity) {
        return JobKind.EVENT.id(
                Ids.hash(Stream.concat(Stream.of(source), identity.stream()).toList(), new byte[0]));
    }

    /** What happens to the event before any destination sees it. */
    public sealed interface Handling {
        record Deliver() implements Handling {}

        /** Kept, and sent nowhere. */
        record Ignore(String reason) implements Handling {}

        /** Held back until Coinland's API agrees. */
        record Confirm() implements Handling {}

        /** An order's outcome: it brings its subject along, and it is an alarm if no destination wants it. */
        record Announce(ObjectNode subject, boolean stale) implements Handling {}

        /** Merged into the state of its subjects, which it then carries. */
        record Merge(List<SubjectUpdate> updates) implements Handling {}
    }
}
