package dev.darban.core.provider.coinland;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.provider.Delivery;
import dev.darban.core.provider.Fact;
import dev.darban.core.provider.Provider;
import dev.darban.core.signature.Encoding;
import dev.darban.core.signature.Field;
import dev.darban.core.signature.Scheme;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

public final class Coinland implements Provider {
    public static final String NAME = "coinland";
    public static final String PAYMENT_RECEIVED = "coinland.payment.received";
    public static final String SESSION_EXPIRED = "coinland.session.expired";

    private static final String UNKNOWN = "coinland.unknown";
    private static final Field HEADER = Field.header("x-pay-signature").listedBy(",");
    private static final Scheme SCHEME =
            Scheme.sha256(HEADER.after("v1="), Encoding.HEX).signing("{timestamp}.{body}", HEADER.after("t="));

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Scheme scheme() {
        return SCHEME;
    }

    @Override
    public List<String> types() {
        return List.of(
                "coinland.order.paid",
                "coinland.order.underpaid",
                "coinland.order.mismatch",
                "coinland.order.paid_again",
                "coinland.order.expired",
                "coinland.order.needs_review",
                PAYMENT_RECEIVED,
                SESSION_EXPIRED,
                "coinland.payout.reported",
                "coinland.refund.reported",
                UNKNOWN);
    }

    @Override
    public int refusedStatus() {
        return 400;
    }

    @Override
    public List<Fact> split(Delivery delivery) throws UnreadableException {
        JsonNode hint = delivery.json();
        String eventId = required(hint, "event_id");
        String type = hint.path("type").asText();
        String kind = hint.path("kind").asText();
        return List.of(
                switch (type) {
                    case "payment.completed" ->
                        fact(
                                eventId,
                                PAYMENT_RECEIVED,
                                hint,
                                required(hint, "payment_id"),
                                new Fact.Handling.Confirm());
                    case "session.expired" ->
                        fact(eventId, SESSION_EXPIRED, hint, required(hint, "session_id"), new Fact.Handling.Confirm());
                    case "payout.completed" ->
                        kind.equals("payout") || kind.equals("refund")
                                ? fact(
                                        eventId,
                                        "coinland." + kind + ".reported",
                                        hint,
                                        hint.path("payout_id").asText(),
                                        new Fact.Handling.Deliver())
                                : ignored(eventId, hint, "unknown payout kind");
                    default -> ignored(eventId, hint, "unknown Coinland type");
                });
    }

    @Override
    public byte[] sample(String id, Instant now) {
        return Json.bytes(Json.object()
                .put("event_id", id)
                .put("type", "payment.completed")
                .put("session_id", "session-" + id)
                .put("reference_id", "order-" + id)
                .put("payment_id", "payment-" + id)
                .put("status", "completed"));
    }

    /** Its type is fixed, so that a new Coinland type can never pass for one that Darban has confirmed. */
    private static Fact ignored(String eventId, JsonNode hint, String reason) {
        return fact(eventId, UNKNOWN, hint, "", new Fact.Handling.Ignore(reason));
    }

    private static Fact fact(String eventId, String type, JsonNode hint, String about, Fact.Handling handling) {
        List<String> aliases = Stream.of(
                        eventId, about, hint.path("reference_id").asText())
                .filter(alias -> !alias.isEmpty())
                .toList();
        return new Fact(List.of(eventId), type, hint, Json.object(), aliases, handling);
    }

    private static String required(JsonNode hint, String field) throws UnreadableException {
        return Json.scalar(hint.path(field)).orElseThrow(() -> new UnreadableException("the body has no " + field));
    }
}
