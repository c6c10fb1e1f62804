package dev.darban.core.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.signature.Encoding;
import dev.darban.core.signature.Field;
import dev.darban.core.signature.Scheme;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.util.Map;

final class Shopify extends SingleEvent {
    Shopify() {
        super(
                "shopify",
                Scheme.sha256(Field.header("X-Shopify-Hmac-Sha256"), Encoding.BASE64),
                Locator.inHeader("X-Shopify-Webhook-Id", "X-Shopify-Event-Id"),
                Locator.inHeader("X-Shopify-Topic"),
                "orders/create");
    }

    /** An app serves many shops, and no body says which one it is from. */
    @Override
    Map<String, String> contextHeaders() {
        return Map.of("shop_domain", "X-Shopify-Shop-Domain", "triggered_at", "X-Shopify-Triggered-At");
    }

    @Override
    ObjectNode sampleBody(Instant now) {
        return Json.object().put("id", 1001).put("total_price", "25.00").put("created_at", now.toString());
    }
}
