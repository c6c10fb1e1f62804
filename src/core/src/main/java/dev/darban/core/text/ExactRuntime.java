package dev.darban.core.text;

import com.fasterxml.jackson.databind.JsonNode;
import io.burt.jmespath.jackson.JacksonRuntime;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JMESPath on Darban's own trees. Numbers compare exactly, since ids pass 2^53, where doubles take neighbours as equal. */
final class ExactRuntime extends JacksonRuntime {
    @Override
    public JsonNode parseString(String literal) {
        return Json.readTrusted(literal);
    }

    @Override
    public BigDecimal toNumber(JsonNode number) {
        return new BigDecimal(number.asText());
    }

    @Override
    public int compare(JsonNode first, JsonNode second) {
        return first.isNumber() && second.isNumber()
                ? toNumber(first).compareTo(toNumber(second))
                : super.compare(first, second);
    }

    /** The function {@code contains} asks the list, which must agree with {@code ==}. */
    @Override
    public List<JsonNode> toList(JsonNode value) {
        return new ArrayList<>(super.toList(value)) {
            @Override
            public boolean contains(@Nullable Object wanted) {
                return wanted instanceof JsonNode node && stream().anyMatch(item -> compare(item, node) == 0);
            }
        };
    }
}
