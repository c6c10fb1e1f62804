package dev.darban.core.provider.coinland;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.text.Json;
import java.util.Optional;

/** A checkout session as Coinland's API gave it. */
public record Session(String id, ObjectNode json) {

    public Optional<String> status() {
        return Assumptions.status(json);
    }

    public boolean isCompleted() {
        return status().filter(Assumptions.COMPLETED::equals).isPresent();
    }

    public boolean isExpired() {
        return status().filter(Assumptions.EXPIRED::equals).isPresent();
    }

    public Optional<String> reference() {
        return Json.scalar(json.path("reference_id"));
    }

    public Optional<String> paymentId() {
        return Assumptions.paymentId(json);
    }
}
