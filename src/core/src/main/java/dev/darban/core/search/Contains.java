package dev.darban.core.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** Text anywhere in an event's data or context, however its letters and digits were typed. */
public record Contains(String text) implements ContentTest {
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cf}\\u0640]");
    private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}]+");

    public Contains {
        text = fold(text).strip();
        if (text.isEmpty()) {
            throw new IllegalArgumentException("needs some text");
        }
    }

    @Override
    public boolean matches(JsonNode event) {
        return isIn(event.path("data")) || isIn(event.path("context"));
    }

    @Override
    public boolean matchesRaw(String body) {
        try {
            return isIn(Json.read(body.getBytes(UTF_8)));
        } catch (UnreadableException notJson) {
            return fold(body).contains(text);
        }
    }

    /** Lower case, ASCII digits, the Persian yeh and kaf for the Arabic ones, single spaces, and nothing invisible. */
    static String fold(String typed) {
        String plain = INVISIBLE
                .matcher(Normalizer.normalize(typed, Normalizer.Form.NFKC))
                .replaceAll("");
        StringBuilder folded = new StringBuilder(plain.length());
        SPACE.matcher(plain)
                .replaceAll(" ")
                .codePoints()
                .forEach(letter -> folded.appendCodePoint(
                        switch (letter) {
                            case 'ي', 'ى' -> 'ی';
                            case 'ك' -> 'ک';
                            default ->
                                Character.isDigit(letter)
                                        ? '0' + Character.digit(letter, 10)
                                        : Character.toLowerCase(letter);
                        }));
        return folded.toString();
    }

    private boolean isIn(JsonNode node) {
        return node.isContainerNode()
                ? node.valueStream().anyMatch(this::isIn)
                : Json.scalar(node).filter(value -> fold(value).contains(text)).isPresent();
    }
}
