package dev.darban.core.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.signature.StandardWebhooks;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Any sender that follows Standard Webhooks, Svix included. */
final class Standard extends SingleEvent {
    Standard() {
        super(
                "standard",
                StandardWebhooks.SCHEME,
                new Locator(Optional.of(StandardWebhooks.ID), List.of()),
                Locator.inBody("/type", "/event_type"),
                "user.created");
    }

    @Override
    ObjectNode sampleBody(Instant now) {
        return Json.object()
                .put("timestamp", now.toString())
                .set("data", Json.object().put("user_id", "1"));
    }
}
