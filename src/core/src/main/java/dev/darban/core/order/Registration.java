package dev.darban.core.order;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.provider.coinland.Payment;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The checked body of {@code PUT /orders/…}. The price may be left out by a request that only adds a session. */
record Registration(Optional<Price> price, Optional<String> sessionId, Optional<String> source) {
    private static final List<String> FIELDS = List.of("currency", "total", "session_id", "source");
    private static final int MAX_BODY_BYTES = 16 * 1024;
    private static final Pattern DECIMAL = Pattern.compile("\\d{1,40}(\\.\\d{1,40})?");
    private static final Pattern CURRENCY = Pattern.compile("\\p{Alnum}([\\w.:-]{0,30}\\p{Alnum})?");
    private static final Pattern SESSION_ID = Pattern.compile("(?!\\.{1,2}$)[!-~]{1,256}");

    static Registration read(byte[] body) {
        JsonNode json = object(body);
        json.forEachEntry((name, value) -> {
            if (!FIELDS.contains(name)) {
                throw Rejection.of(name, "is not a field; there are " + String.join(", ", FIELDS));
            }
        });
        Optional<String> sessionId = field(json, "session_id", SESSION_ID, "must be the id of a Coinland session");
        boolean priced = sessionId.isEmpty() || json.has("currency") || json.has("total");
        return new Registration(
                priced ? Optional.of(price(json)) : Optional.empty(),
                sessionId,
                field(json, "source", CURRENCY, "must be the name of a source"));
    }

    private static JsonNode object(byte[] body) {
        if (body.length > MAX_BODY_BYTES) {
            throw new Rejection(413, "the body is over 16 KiB");
        }
        try {
            if (Json.read(body) instanceof ObjectNode object) {
                return object;
            }
            throw Rejection.of("the body", "must be a JSON object with currency and total");
        } catch (UnreadableException e) {
            throw new Rejection(400, String.valueOf(e.getMessage()));
        }
    }

    private static Price price(JsonNode json) {
        String currency = field(json, "currency", CURRENCY, "must be a code such as USDT")
                .orElseThrow(() -> Rejection.of("currency", "is required"));
        Pattern form = json.path("total").isNumber() ? Payment.AMOUNT : DECIMAL;
        BigDecimal total = field(
                        json,
                        "total",
                        form,
                        "must be a decimal such as 25.50, in the digits 0 to 9 and with no separators")
                .map(BigDecimal::new)
                .orElseThrow(() -> Rejection.of("total", "is required"));
        if (total.signum() == 0) {
            throw Rejection.of("total", "must be more than zero");
        }
        return new Price(currency, total);
    }

    private static Optional<String> field(JsonNode json, String name, Pattern form, String problem) {
        if (!json.hasNonNull(name)) {
            return Optional.empty();
        }
        return Optional.of(Json.scalar(json.path(name))
                .map(String::strip)
                .filter(form.asMatchPredicate())
                .orElseThrow(() -> Rejection.of(name, problem)));
    }
}
