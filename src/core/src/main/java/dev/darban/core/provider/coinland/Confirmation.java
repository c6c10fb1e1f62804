package dev.darban.core.provider.coinland;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.text.Json;
import dev.darban.core.work.Outcome;
import dev.darban.core.work.Task;
import java.util.function.Function;

/** Holds a Coinland event back until the API agrees with its webhook, and adds the API's record to its context. */
public final class Confirmation implements Function<Task.Input, Outcome> {
    private final CoinlandApi api;

    public Confirmation(CoinlandApi api) {
        this.api = api;
    }

    @Override
    public Outcome apply(Task.Input input) {
        JsonNode event = Json.readTrusted(input.payload().get());
        String source = input.label().source();
        try {
            return input.label().type().equals(Coinland.PAYMENT_RECEIVED)
                    ? confirm(
                            event,
                            api.payment(source, event.at("/data/payment_id").asText()))
                    : confirm(
                            event,
                            api.session(source, event.at("/data/session_id").asText()));
        } catch (CoinlandApi.UnavailableException e) {
            return e.failure();
        }
    }

    private static Outcome confirm(JsonNode event, Payment payment) {
        if (payment.hasFailed()) {
            return new Outcome.Ignored("Coinland's API says that the payment failed");
        }
        if (!payment.isCompleted() || !payment.missingFields().isEmpty()) {
            return new Outcome.Failed("Coinland's API does not show a completed payment", Json.text(payment.json()));
        }
        event.withObjectProperty("context").set("payment", payment.json());
        return new Outcome.Rewritten("the API has the payment", event);
    }

    private static Outcome confirm(JsonNode event, Session session) {
        if (session.isCompleted()) {
            return new Outcome.Ignored("Coinland's API says that the session was completed");
        }
        if (!session.isExpired()) {
            return new Outcome.Failed("Coinland's API does not show the session as expired", Json.text(session.json()));
        }
        event.withObjectProperty("context").set("session", session.json());
        return new Outcome.Rewritten("the API agrees that the session expired", event);
    }
}
