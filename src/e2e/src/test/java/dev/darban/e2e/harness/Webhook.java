package dev.darban.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.text.Json;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;

/**
 * One request of a provider's.
 *
 * @param facts what it reports, each as its event's type and a marker
 */
public record Webhook(String source, String id, String body, List<String> facts) {
    public static Webhook flux(String marker, String text) {
        return new Webhook(
                "flux",
                marker,
                Json.text(Json.object().put("id", marker).put("text", text)),
                List.of("flux.event " + marker));
    }

    public static Webhook meta(List<String> markers, String text) {
        ObjectNode body = Json.object().put("object", "whatsapp_business_account");
        ArrayNode messages = body.putArray("entry")
                .addObject()
                .put("id", "7")
                .putArray("changes")
                .addObject()
                .put("field", "messages")
                .putObject("value")
                .putArray("messages");
        markers.forEach(marker -> messages.addObject()
                .put("id", marker)
                .put("from", "989120000000")
                .put("timestamp", "1800000000")
                .put("type", "text")
                .putObject("text")
                .put("body", text));
        return new Webhook(
                "meta",
                "",
                Json.text(body),
                markers.stream()
                        .map(marker -> "meta.whatsapp.message " + marker)
                        .toList());
    }

    public static Webhook payment(String eventId, String reference) {
        ObjectNode body = Json.object()
                .put("event_id", eventId)
                .put("type", "payment.completed")
                .put("session_id", reference)
                .put("reference_id", reference)
                .put("payment_id", reference)
                .put("status", "completed");
        return new Webhook("coinland", "", Json.text(body), List.of("coinland.payment.received " + eventId));
    }

    public static String paid(String reference) {
        return "coinland.order.paid " + reference;
    }

    public static String factOf(JsonNode event) {
        JsonNode data = event.path("data");
        return event.path("type").asText() + " "
                + data.path("event_id")
                        .asText(data.path("id").asText(data.path("reference_id").asText()));
    }

    /** Text that compresses to about half. */
    public static String noise(int characters) {
        byte[] bytes = new byte[characters / 2];
        new Random(characters).nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
