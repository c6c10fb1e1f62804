package dev.darban.core.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.http.Form;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One verified request, as raw bytes.
 *
 * @param notes what its provider kept from the headers
 */
@SuppressWarnings("ArrayRecordComponent")
public record Delivery(String id, Map<String, String> notes, byte[] body) {

    private static final Pattern FORM = Pattern.compile("[\\w.%\\[\\]+-]{1,200}=");
    private static final int MAX_FORM_FIELDS = 10_000;

    public Optional<String> note(String name) {
        return Optional.ofNullable(notes.get(name));
    }

    public JsonNode json() throws UnreadableException {
        return Json.read(body);
    }

    /** A form is told by its content, since Content-Type is not signed. Its field {@code payload} is taken as the body. */
    JsonNode jsonOrForm() throws UnreadableException {
        String text = new String(body, UTF_8).replaceFirst("^\uFEFF", "").strip();
        if (!FORM.matcher(text).lookingAt()) {
            return json();
        }
        if (text.chars().filter(character -> character == '&').count() >= MAX_FORM_FIELDS) {
            throw new UnreadableException(
                    "the body is past a limit: its form has more than " + MAX_FORM_FIELDS + " fields");
        }
        try {
            ObjectNode form = Json.object();
            Form.parse(text)
                    .forEach((name, values) -> form.set(
                            name,
                            values.size() == 1
                                    ? Json.tree(values.get(0))
                                    : Json.array()
                                            .addAll(values.stream()
                                                    .map(Json::tree)
                                                    .toList())));
            return form.size() == 1 && form.has("payload")
                    ? Json.read(form.path("payload").asText().getBytes(UTF_8))
                    : form;
        } catch (IllegalArgumentException brokenEscape) {
            throw new UnreadableException("the body is a form with a broken percent escape");
        }
    }
}
