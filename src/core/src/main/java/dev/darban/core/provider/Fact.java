package dev.darban.core.provider;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.job.JobKind;
import dev.darban.core.subject.SubjectUpdate;
import dev.darban.core.text.Ids;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One thing that a delivery reports, on its way to becoming an event.
 *
 * @param identity equal for every copy of the fact within a source, and for nothing else
 * @param aliases up to three ids that an operator may search for
 */
public record Fact(
        List<String> identity,
        String type,
        JsonNode data,
        ObjectNode context,
        List<String> aliases,
        Handling handling) {

    private static final int MAX_TYPE_PART = 100;
    private static final Pattern NOT_IN_A_TYPE = Pattern.compile("[^\\w./:-]");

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
