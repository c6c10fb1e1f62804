package dev.darban.core.signature;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes what {@code JSON.stringify} writes for a value whose keys were sorted at every depth. */
final class JavaScriptJson {
    private static final Pattern INDEX = Pattern.compile("0|[1-9]\\d{0,9}");
    private static final long NOT_AN_INDEX = (1L << 32) - 1;
    private static final String ESCAPED = "\"\\\b\f\n\r\t";
    private static final String ESCAPES = "\"\\bfnrt";

    private JavaScriptJson() {}

    static String sorted(JsonNode node) {
        StringBuilder text = new StringBuilder();
        write(node, text);
        return text.toString();
    }

    private static void write(JsonNode node, StringBuilder text) {
        String comma = "";
        if (node.isObject()) {
            text.append('{');
            for (String name : names(node)) {
                quote(name, text.append(comma));
                write(node.path(name), text.append(':'));
                comma = ",";
            }
            text.append('}');
        } else if (node.isArray()) {
            text.append('[');
            for (JsonNode element : node) {
                write(element, text.append(comma));
                comma = ",";
            }
            text.append(']');
        } else if (node.isTextual()) {
            quote(node.asText(), text);
        } else {
            text.append(node.isNumber() ? number(Double.parseDouble(node.asText())) : node.asText());
        }
    }

    /** JavaScript puts the keys that look like array indexes first, by their value. */
    private static List<String> names(JsonNode object) {
        return object.propertyStream()
                .map(field -> Map.entry(index(field.getKey()), field.getKey()))
                .sorted(Map.Entry.<Long, String>comparingByKey().thenComparing(Map.Entry.comparingByValue()))
                .map(Map.Entry::getValue)
                .toList();
    }

    private static long index(String name) {
        return INDEX.matcher(name).matches() ? Math.min(Long.parseLong(name), NOT_AN_INDEX) : NOT_AN_INDEX;
    }

    private static String number(double value) {
        if (Double.isInfinite(value)) {
            return "null";
        }
        // Before Java 19, Double.toString does not always give the shortest digits.
        BigDecimal shortest = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
        int exponent = shortest.precision() - shortest.scale() - 1;
        return exponent >= -6 && exponent < 21
                ? shortest.toPlainString()
                : shortest.scaleByPowerOfTen(-exponent).toPlainString() + (exponent < 0 ? "e" : "e+") + exponent;
    }

    private static void quote(String value, StringBuilder text) {
        text.append('"');
        value.codePoints().forEach(point -> {
            if (ESCAPED.indexOf(point) >= 0) {
                text.append('\\').append(ESCAPES.charAt(ESCAPED.indexOf(point)));
            } else if (point < ' ' || Character.getType(point) == Character.SURROGATE) {
                text.append("\\u").append(HexFormat.of().toHexDigits((char) point));
            } else {
                text.appendCodePoint(point);
            }
        });
        text.append('"');
    }
}
