package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.provider.Fact;
import dev.darban.core.text.Json;
import java.util.List;
import java.util.Set;

/** A change that is one fact as a whole: a lead, a feed item, a template or account update. */
final class Changes {
    /** Fields whose names would pass for a message's events, although their value holds no item that is known. */
    static final Set<String> RESERVED =
            Set.of("message", "messages", "echo", "edit", "delete", "reaction", "history", "call", "calls");

    private static final Set<String> COMMENT_FIELDS = Set.of("comments", "live_comments", "mentions");

    private Changes() {}

    static Fact fact(ItemContext where, JsonNode value) {
        String field = where.field();
        String kind = RESERVED.contains(field) ? "unknown" : ItemContext.word(field);
        String lead = Fields.id(value, "leadgen_id");
        if (field.equals("leadgen") && !lead.isEmpty()) {
            return where.fact(kind, value, List.of(field, lead), List.of(lead), List.of());
        }
        String id = Fields.id(value, "comment_id", "post_id", "id", "media_id", "message_template_id");
        String sentAt = !id.isEmpty() && happensOnce(field, value) ? "" : where.sentAt();
        return withAuthor(where, value.path("from"))
                .fact(kind, value, List.of(field, Json.canonical(value), sentAt), List.of(id), List.of());
    }

    /** Whoever posts or comments has the id that their messages have. */
    private static ItemContext withAuthor(ItemContext where, JsonNode author) {
        ItemContext messaging = where.inMessaging();
        return Fields.id(author, "id").equals(where.account())
                ? where
                : where.noting("contact", Person.inMessaging(messaging, author).contact(messaging));
    }

    /** A post or comment is added once and removed once. A like, an edit or a hiding can come again word for word. */
    private static boolean happensOnce(String field, JsonNode value) {
        return COMMENT_FIELDS.contains(field)
                || (Set.of("feed", "mention").contains(field)
                        && Set.of("add", "remove").contains(Fields.id(value, "verb"))
                        && !Set.of("like", "reaction").contains(Fields.id(value, "item")));
    }
}
