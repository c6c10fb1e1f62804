package dev.darban.core.provider.coinland;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.text.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A payment as Coinland's API gave it. */
public record Payment(String id, ObjectNode json) {
    /** Bounded, so that no amount can make a comparison slow. */
    public static final Pattern AMOUNT = Pattern.compile("\\d{1,40}(\\.\\d{1,40})?([eE][+-]?\\d{1,2})?");

    /** A payment with no status counts as completed, as in Coinland's guide. */
    public boolean isCompleted() {
        return Assumptions.status(json).map(Assumptions.COMPLETED::equals).orElse(true);
    }

    public boolean hasFailed() {
        return Assumptions.status(json)
                .filter(Assumptions.FINAL_FAILURES::contains)
                .isPresent();
    }

    public Optional<String> reference() {
        return Json.scalar(json.path("reference_id"));
    }

    public Optional<String> currency() {
        return Json.scalar(json.path("currency"));
    }

    public Optional<BigDecimal> amount() {
        return Assumptions.amount(json);
    }

    /** The fields that a decision needs and the record lacks. */
    public List<String> missingFields() {
        return Stream.of(
                        reference().isEmpty() ? "reference_id" : "",
                        currency().isEmpty() ? "currency" : "",
                        amount().isEmpty() ? "amount" : "")
                .filter(name -> !name.isEmpty())
                .toList();
    }
}
