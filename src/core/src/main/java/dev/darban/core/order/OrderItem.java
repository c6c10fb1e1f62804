package dev.darban.core.order;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.provider.coinland.Payment;
import dev.darban.core.provider.coinland.Session;
import dev.darban.core.text.Json;
import java.math.BigDecimal;
import java.time.Instant;

/** An order's stored form, as docs/storage.md describes it. */
final class OrderItem {
    private OrderItem() {}

    static ObjectNode write(Order order) {
        ObjectNode json = Json.object()
                .put("source", order.source())
                .put("reference", order.reference())
                .put("token", order.token)
                .put("cancelled", order.cancelled)
                .put("version", order.version)
                .put("opened", order.openedAt.toEpochMilli())
                .put("next_check", order.nextCheck.toEpochMilli());
        order.price.ifPresent(price -> json.put("currency", price.currency())
                .put("total", price.total().toPlainString()));
        if (order.accepted) {
            json.put("accepted", true);
        }
        if (order.concernedSince.isAfter(Instant.EPOCH)) {
            json.put("concerned", order.concernedSince.toEpochMilli());
        }
        order.decisions.forEach(decision -> json.withArrayProperty("decisions").add(decision.json()));
        order.decidedConcerns.forEach(key -> json.withArrayProperty("decided").add(key));
        order.sessions.forEach(id -> json.withArrayProperty("sessions").add(id));
        order.expiries.forEach(
                (id, session) -> json.withObjectProperty("expiries").set(id, session.json()));
        order.receipts.forEach((id, receipt) -> json.withArrayProperty("payments")
                .addObject()
                .put("id", id)
                .put("session", receipt.sessionId())
                .put("verdict", receipt.outcome().map(OrderOutcome::name).orElse(""))
                .set("record", receipt.payment().json()));
        order.unusableReads.forEach(
                (about, count) -> json.withObjectProperty("doubts").put(about, count));
        order.outbox.forEach(entry -> json.withArrayProperty("owed")
                .addObject()
                .put("verdict", entry.outcome().name())
                .put("about", entry.about())
                .<ObjectNode>set("data", entry.data())
                .set("evidence", entry.records()));
        return json;
    }

    static Order read(JsonNode json) {
        Order order =
                new Order(json.path("source").asText(), json.path("reference").asText());
        order.token = json.path("token").asText();
        order.cancelled = json.path("cancelled").asBoolean();
        order.accepted = json.path("accepted").asBoolean();
        order.concernedSince = Instant.ofEpochMilli(json.path("concerned").asLong(0));
        json.path("decisions").forEach(decision -> order.decisions.add(Decision.read(decision)));
        json.path("decided").forEach(key -> order.decidedConcerns.add(key.asText()));
        order.version = json.path("version").asLong(0);
        order.openedAt = Instant.ofEpochMilli(json.path("opened").asLong(0));
        order.nextCheck = Instant.ofEpochMilli(json.path("next_check").asLong(0));
        order.price = Json.scalar(json.path("total"))
                .map(total -> new Price(json.path("currency").asText(), new BigDecimal(total)));
        json.path("sessions").forEach(id -> order.sessions.add(id.asText()));
        json.path("expiries")
                .forEachEntry((id, record) -> order.expiries.put(id, new Session(id, (ObjectNode) record)));
        for (JsonNode entry : json.path("payments")) {
            Payment payment = new Payment(entry.path("id").asText(), entry.withObjectProperty("record"));
            order.receipts.put(
                    payment.id(),
                    new Order.Receipt(
                            payment,
                            entry.path("session").asText(),
                            Json.scalar(entry.path("verdict")).map(OrderOutcome::valueOf)));
        }
        json.path("doubts").forEachEntry((about, count) -> order.unusableReads.put(about, count.asInt(0)));
        for (JsonNode entry : json.path("owed")) {
            order.outbox.add(new OutboxEntry(
                    OrderOutcome.valueOf(entry.path("verdict").asText()),
                    entry.path("about").asText(),
                    entry.withObjectProperty("data"),
                    entry.withObjectProperty("evidence")));
        }
        return order;
    }
}
