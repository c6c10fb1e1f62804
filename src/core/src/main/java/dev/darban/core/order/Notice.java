package dev.darban.core.order;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.provider.coinland.Payment;
import dev.darban.core.provider.coinland.Session;
import dev.darban.core.text.Json;

/**
 * An outcome that an order has decided and still owes an event for.
 *
 * @param about what tells it from the order's other outcomes with this verdict
 * @param data the ids that it concerns and, for a review, the reason
 * @param evidence the API's records
 */
record Notice(Verdict verdict, String about, ObjectNode data, ObjectNode evidence) {
    static Notice of(Verdict verdict, String about, Payment payment) {
        return new Notice(
                verdict,
                about,
                Json.object().put("payment_id", payment.id()),
                Json.object().set("payment", payment.json()));
    }

    static Notice of(Verdict verdict, String about, Session session) {
        return new Notice(
                verdict,
                about,
                Json.object().put("session_id", session.id()),
                Json.object().set("session", session.json()));
    }

    Notice because(String reason) {
        return new Notice(verdict, about, data.deepCopy().put("reason", reason), evidence);
    }
}
