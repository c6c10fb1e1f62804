package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.subject.SubjectUpdate;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each step in a message's life says about its state, ranked so that late news loses. */
final class MessageLife {
    private static final long PLACEHOLDER = 0;
    private static final long ORIGINAL = 1;
    private static final long EDITED = 2;
    private static final long DELETED = 3;

    /** Statuses often share a second, so they are ranked by meaning and not by time. */
    private static final List<String> PROGRESS = List.of("sent", "delivered", "read", "played");

    private static final Set<String> PLACEHOLDERS = Set.of("unsupported", "unknown", "media_placeholder", "errors");

    private MessageLife() {}

    static SubjectUpdate sent(String id, String type, @Nullable String text, boolean inbound, long millis) {
        long tier = PLACEHOLDERS.contains(type) ? PLACEHOLDER : ORIGINAL;
        // A copy without its text, as history can be, must not blank one that has it.
        SubjectUpdate update = SubjectUpdate.of(id, "text", text, tier, text == null ? 0 : 1)
                .and("type", type.isEmpty() ? null : type, tier)
                .and("direction", inbound ? "inbound" : "outbound", tier);
        return millis == 0
                ? update
                : update.and("sent_at", Instant.ofEpochMilli(millis).toString(), -millis);
    }

    /** @param sequence the edit's number or time */
    static SubjectUpdate edited(String id, @Nullable String text, long sequence) {
        return SubjectUpdate.of(id, "text", text, EDITED, sequence).and("edited", true);
    }

    /** Says nothing, and so only has the event carry the message's state. */
    static SubjectUpdate mentioned(String id) {
        return new SubjectUpdate(id, "", Map.of());
    }

    static SubjectUpdate deleted(String id) {
        return SubjectUpdate.of(id, "text", null, DELETED).and("deleted", true);
    }

    /** Within one instant a removal wins, since it can only follow the reaction that it removes. */
    static SubjectUpdate reacted(String id, String actor, @Nullable String emoji, long millis) {
        boolean removed = emoji == null || emoji.isEmpty();
        return SubjectUpdate.of(id, "reactions/" + actor, removed ? null : emoji, millis, removed ? 1 : 0);
    }

    /** @param participant who the status is about in a group, else empty */
    static SubjectUpdate reached(String id, String status, String participant, JsonNode errors) {
        int rank = PROGRESS.indexOf(status);
        if (status.equals("failed")) {
            return SubjectUpdate.of(id, "failed", true).and("errors", errors.isArray() ? errors : null, errors.size());
        }
        if (rank < 0) {
            return SubjectUpdate.of(id, "other_statuses/" + status, true);
        }
        return participant.isEmpty()
                ? SubjectUpdate.of(id, "status", status, rank)
                : SubjectUpdate.of(id, "participants/" + participant, status, rank)
                        .and("status", status, rank);
    }

    static SubjectUpdate withStatus(SubjectUpdate update, String status) {
        return PROGRESS.contains(status) ? update.and("status", status, PROGRESS.indexOf(status)) : update;
    }
}
