package dev.darban.core.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Text with placeholders, such as {@code {timestamp}.{body}}. It may list alternatives, of which the first whose
 * placeholders all have a value counts. Braces with a double quote between them are plain text, so JSON needs no escapes.
 */
public record Template(List<List<Piece>> alternatives) {
    public static final Template NONE = new Template(List.of());

    private static final Pattern PIECE = Pattern.compile("\\{([^{}\"]+)}|[^{]+|\\{");

    /** @param text a placeholder's is what stands between its braces */
    public record Piece(String text, boolean isPlaceholder) {}

    public static Template ofPlaceholder(String name) {
        return new Template(List.of(List.of(new Piece(name, true))));
    }

    /**
     * Alternatives are separated by a bar between spaces.
     *
     * @param known a regular expression for the placeholders that may be used
     */
    public static Template parse(String text, String known) {
        return new Template(Stream.of(text.split("\\s+\\|\\s+", -1))
                .map(alternative -> pieces(alternative, known))
                .toList());
    }

    /** A template without alternatives, in which a bar is plain text. */
    public static List<Piece> pieces(String text, String known) {
        List<Piece> pieces = new ArrayList<>();
        for (Matcher piece = PIECE.matcher(text); piece.find(); ) {
            String name = piece.group(1);
            if (name != null && !name.matches(known)) {
                throw new IllegalArgumentException("holds {" + name + "}, which is not one of its placeholders");
            }
            pieces.add(name == null ? new Piece(piece.group(), false) : new Piece(name, true));
        }
        return List.copyOf(pieces);
    }

    /** The value of a JSON pointer, or of {@code if:} before one, which is empty text if the pointer finds anything. */
    public static Optional<String> valueIn(JsonNode json, String placeholder) {
        if (placeholder.startsWith("if:")) {
            return json.at(placeholder.substring("if:".length())).isMissingNode() ? Optional.empty() : Optional.of("");
        }
        return Json.scalar(json.at(placeholder));
    }

    public Stream<String> placeholders() {
        return alternatives.stream()
                .flatMap(List::stream)
                .filter(Piece::isPlaceholder)
                .map(Piece::text);
    }

    public Optional<String> fill(Function<String, Optional<String>> values) {
        return filledPieces(values).map(texts -> String.join("", texts));
    }

    public Optional<List<String>> filledPieces(Function<String, Optional<String>> values) {
        for (List<Piece> pieces : alternatives) {
            List<String> texts = pieces.stream()
                    .flatMap(piece ->
                            piece.isPlaceholder() ? values.apply(piece.text()).stream() : Stream.of(piece.text()))
                    .toList();
            if (texts.size() == pieces.size()) {
                return Optional.of(texts);
            }
        }
        return Optional.empty();
    }
}
