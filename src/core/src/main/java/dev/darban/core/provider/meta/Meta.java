package dev.darban.core.provider.meta;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
import java.util.Optional;
import java.util.function.Function;

public final class Meta implements Provider {
    private static final Scheme SCHEME =
            Scheme.sha256(Field.header("X-Hub-Signature-256").after("sha256="), Encoding.HEX);

    @Override
    public String name() {
        return "meta";
    }

    @Override
    public Scheme scheme() {
        return SCHEME;
    }

    @Override
    public Optional<Handshake> handshake() {
        return Optional.of((query, token) -> {
            Function<String, String> parameter =
                    name -> query.getOrDefault(name, List.of("")).get(0);
            boolean holds = token.matches(parameter.apply("hub.verify_token"))
                    && parameter.apply("hub.mode").equals("subscribe");
            return holds ? Optional.of(parameter.apply("hub.challenge")) : Optional.empty();
        });
    }

    /**
     * A body with errors and no time at all. Looking for the quoted names needs no parser, and a wrong guess costs only a
     * second delivery, whose other items keep their ids.
     */
    @Override
    public boolean mayRecur(byte[] body) {
        String text = new String(body, ISO_8859_1);
        return !text.contains("\"timestamp\"") && !text.contains("\"time\"") && text.contains("\"errors\"");
    }

    @Override
    public List<Fact> split(Delivery delivery) throws UnreadableException {
        return Batch.split(delivery.id(), delivery.json());
    }

    @Override
    public byte[] sample(String id, Instant now) {
        return Json.bytes(Json.readTrusted("""
                {"object": "whatsapp_business_account", "entry": [{"id": "100000000000001", "changes": [{
                  "field": "messages", "value": {
                    "messaging_product": "whatsapp",
                    "metadata": {"display_phone_number": "15550100001", "phone_number_id": "200000000000002"},
                    "contacts": [{"profile": {"name": "مشتری نمونه"}, "wa_id": "15550100002"}],
                    "messages": [{"from": "15550100002", "id": "wamid.%s", "timestamp": "%s",
                                  "type": "text", "text": {"body": "سلام! سفارشم کی می‌رسد؟ 📦"}}]}}]}]}
                """.formatted(id, now.getEpochSecond())));
    }
}
