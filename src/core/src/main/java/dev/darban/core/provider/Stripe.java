package dev.darban.core.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.signature.Encoding;
import dev.darban.core.signature.Field;
import dev.darban.core.signature.Scheme;
import dev.darban.core.text.Json;
import java.time.Instant;

final class Stripe extends SingleEvent {
    private static final Field HEADER = Field.header("Stripe-Signature").listedBy(",");

    Stripe() {
        super(
                "stripe",
                Scheme.sha256(HEADER.after("v1="), Encoding.HEX).signing("{timestamp}.{body}", HEADER.after("t=")),
                Locator.inBody("/id"),
                Locator.inBody("/type"),
                "invoice.paid");
    }

    @Override
    public int refusedStatus() {
        return 400;
    }

    @Override
    ObjectNode sampleBody(Instant now) {
        ObjectNode event = Json.object().put("object", "event").put("created", now.getEpochSecond());
        event.withObject("/data/object").put("object", "invoice").put("amount_paid", 2500);
        return event;
    }
}
