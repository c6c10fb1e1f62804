package dev.darban.core.text;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ValueNode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A number kept as its text. Jackson's own nodes respell {@code 1e5}, {@code -0} and {@code 0.0000001}. */
final class VerbatimNumber extends ValueNode {
    private final JsonToken token;
    private final String text;

    VerbatimNumber(JsonToken token, String text) {
        this.token = token;
        this.text = text;
    }

    @Override
    public JsonToken asToken() {
        return token;
    }

    @Override
    public JsonNodeType getNodeType() {
        return JsonNodeType.NUMBER;
    }

    @Override
    public String asText() {
        return text;
    }

    @Override
    public int asInt(int otherwise) {
        return NumberInput.parseAsInt(text, otherwise);
    }

    @Override
    public long asLong(long otherwise) {
        return NumberInput.parseAsLong(text, otherwise);
    }

    @Override
    public void serialize(JsonGenerator generator, SerializerProvider provider) throws IOException {
        generator.writeNumber(text);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VerbatimNumber number && text.equals(number.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
