package dev.darban.core.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a body that is JSON or a form. A form is told by its content, since Content-Type is not signed. */
public final class Body {
    private static final Pattern FORM = Pattern.compile("[\\w.%\\[\\]+-]{1,200}=");
    private static final int MAX_FORM_FIELDS = 10_000;

    private Body() {}

    /** A form becomes an object of strings, and its lone field {@code payload} is taken as the body. */
    public static JsonNode read(byte[] body) throws UnreadableException {
        Optional<Map<String, List<String>>> fields = form(body);
        if (fields.isEmpty()) {
            return Json.read(body);
        }
        ObjectNode form = Json.object();
        fields.get()
                .forEach((name, values) -> form.set(
                        name,
                        values.size() == 1
                                ? Json.tree(values.get(0))
                                : Json.array()
                                        .addAll(values.stream().map(Json::tree).toList())));
        return form.size() == 1 && form.has("payload")
                ? Json.read(form.path("payload").asText().getBytes(UTF_8))
                : form;
    }

    public static boolean isForm(byte[] body) {
        return FORM.matcher(text(body)).lookingAt();
    }

    /** Empty if the body is not a form. */
    public static Optional<Map<String, List<String>>> form(byte[] body) throws UnreadableException {
        if (!isForm(body)) {
            return Optional.empty();
        }
        String text = text(body);
        if (text.chars().filter(character -> character == '&').count() >= MAX_FORM_FIELDS) {
            throw new UnreadableException(
                    "the body is past a limit: its form has more than " + MAX_FORM_FIELDS + " fields");
        }
        try {
            return Optional.of(Form.parse(text));
        } catch (IllegalArgumentException brokenEscape) {
            throw new UnreadableException("the body is a form with a broken percent escape");
        }
    }

    /** Sets a field, and makes the objects on the way to it. */
    public static void put(ObjectNode body, String pointer, JsonNode value) {
        ObjectNode holder = body;
        JsonPointer at = JsonPointer.compile(pointer);
        for (; !at.tail().matches(); at = at.tail()) {
            String name = at.getMatchingProperty();
            holder = holder.get(name) instanceof ObjectNode inner ? inner : holder.putObject(name);
        }
        holder.set(at.getMatchingProperty(), value);
    }

    private static String text(byte[] body) {
        return new String(body, UTF_8).replaceFirst("^\uFEFF", "").strip();
    }
}
