package dev.darban.core.order;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.provider.coinland.Payment;
import dev.darban.core.provider.coinland.Session;
import dev.darban.core.text.Json;

/**
 * An outcome that an order has decided and must still emit an event for.
 *
 * @param about what tells it from the order's other outcomes of this kind
 * @param data the ids that it concerns and, for a review, the reason
 * @param records the API's records
 */
record OutboxEntry(OrderOutcome outcome, String about, ObjectNode data, ObjectNode records) {
    static OutboxEntry of(OrderOutcome outcome, String about, Payment payment) {
        return new OutboxEntry(
                outcome,
                about,
                Json.object().put("payment_id", payment.id()),
                Json.object().set("payment", payment.json()));
    }

    static OutboxEntry of(OrderOutcome outcome, String about, Session session) {
        return new OutboxEntry(
                outcome,
                about,
                Json.object().put("session_id", session.id()),
                Json.object().set("session", session.json()));
    }

    OutboxEntry because(String reason) {
        return new OutboxEntry(outcome, about, data.deepCopy().put("reason", reason), records);
    }
}
