package dev.darban.core.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON trees whose numbers keep the spelling that they came with. */
public final class Json {
    /** Leaves room under Jackson's own limit of 1,000 for the envelopes that wrap a provider's item. */
    public static final int MAX_DEPTH = 256;

    private static final int MAX_STORED_DEPTH = 512;
    /** About twice what the densest real body of 4 MiB holds. It bounds the memory that a tree takes. */
    private static final long MAX_TOKENS = 1_500_000;

    private static final JsonMapper MAPPER = new JsonMapper(JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxTokenCount(MAX_TOKENS).build())
            .build());

    private static final ObjectWriter SORTED = MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ArrayNode array() {
        return MAPPER.createArrayNode();
    }

    /** The node for a string, a boolean, null, or a node itself. */
    public static JsonNode tree(@Nullable Object value) {
        if (value instanceof JsonNode node) {
            return node;
        }
        if (value instanceof Boolean flag) {
            return BooleanNode.valueOf(flag);
        }
        return value == null ? NullNode.instance : TextNode.valueOf(value.toString());
    }

    /** Reads somebody else's JSON. The exception says where it breaks and quotes none of it, so it may be logged. */
    public static JsonNode read(byte[] json) throws UnreadableException {
        return read(json, MAX_DEPTH);
    }

    /** Reads JSON that Darban or AWS wrote. */
    public static JsonNode readTrusted(byte[] json) {
        try {
            return read(json, MAX_STORED_DEPTH);
        } catch (UnreadableException e) {
            throw new IllegalStateException(e);
        }
    }

    public static JsonNode readTrusted(String json) {
        return readTrusted(json.getBytes(UTF_8));
    }

    public static byte[] bytes(JsonNode node) {
        return bytes(MAPPER.writer(), node);
    }

    /** Compact JSON that SQS accepts: it refuses U+FFFE, U+FFFF and lone surrogates unless they are escaped. */
    public static String text(JsonNode node) {
        return text(bytes(node));
    }

    /** The same text for equal values, whatever their key order, escapes or whitespace. */
    public static String canonical(JsonNode node) {
        return text(bytes(SORTED, node));
    }

    /** 64 bits that are the same for equal values, as {@link #canonical} is. */
    public static String digest(JsonNode node) {
        MessageDigest digest = Ids.sha256();
        try {
            SORTED.writeValue(new DigestOutputStream(OutputStream.nullOutputStream(), digest), node);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getUrlEncoder().withoutPadding().encodeToString(Arrays.copyOf(digest.digest(), Long.BYTES));
    }

    /** The text of a string or number; empty for anything else, and for an empty string. */
    public static Optional<String> scalar(JsonNode node) {
        return node.isTextual() || node.isNumber()
                ? Optional.of(node.asText()).filter(text -> !text.isEmpty())
                : Optional.empty();
    }

    private static byte[] bytes(ObjectWriter writer, JsonNode node) {
        try {
            return writer.writeValueAsBytes(node);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String text(byte[] json) {
        return new String(json, UTF_8).replace("\uFFFE", "\\uFFFE").replace("\uFFFF", "\\uFFFF");
    }

    private static JsonNode read(byte[] json, int maxDepth) throws UnreadableException {
        try (JsonParser parser = MAPPER.createParser(json)) {
            if (parser.nextToken() == null) {
                throw new UnreadableException("the body is empty");
            }
            JsonNode value = value(parser, maxDepth);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "text after the value");
            }
            return value;
        } catch (StreamConstraintsException e) {
            throw new UnreadableException("the body is past a limit: " + e.getOriginalMessage());
        } catch (IOException e) {
            JsonLocation at = e instanceof JsonProcessingException broken ? broken.getLocation() : null;
            throw new UnreadableException("the body is not JSON"
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
        }
    }

    private static JsonNode value(JsonParser parser, int depthLeft) throws IOException {
        if (depthLeft < 0) {
            throw new StreamConstraintsException("it nests more than " + MAX_DEPTH + " levels deep");
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = object();
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    parser.nextToken();
                    object.set(name, value(parser, depthLeft - 1));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = array();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(value(parser, depthLeft - 1));
                }
                yield array;
            }
            case VALUE_STRING -> TextNode.valueOf(parser.getText());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new VerbatimNumber(parser.currentToken(), parser.getText());
            case VALUE_TRUE -> BooleanNode.TRUE;
            case VALUE_FALSE -> BooleanNode.FALSE;
            default -> NullNode.instance;
        };
    }
}
