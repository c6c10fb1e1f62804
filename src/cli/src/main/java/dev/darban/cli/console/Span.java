package dev.darban.cli.console;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A stretch of JSON. Each line of a string is set apart, so that Persian reads right to left and moves nothing around it,
 * not even the {@code \n} that ends the line.
 */
public record Span(String text, boolean isolated) {
    private static final Pattern STRING = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"?");
    private static final Pattern LINE = Pattern.compile("((?:[^\\\\]++|\\\\[^rn])*+)((?:\\\\[rn])*+)");

    static List<Span> of(String json) {
        List<Span> spans = new ArrayList<>();
        int shown = 0;
        for (Matcher string = STRING.matcher(json); string.find(); ) {
            if (string.group(1).chars().anyMatch(character -> character > 127)) {
                spans.add(new Span(json.substring(shown, string.start(1)), false));
                LINE.matcher(string.group(1)).results().forEach(line -> {
                    spans.add(new Span(line.group(1), true));
                    spans.add(new Span(line.group(2).isEmpty() ? "" : line.group(2) + "\n", false));
                });
                shown = string.end(1);
            }
        }
        spans.add(new Span(json.substring(shown), false));
        spans.removeIf(span -> span.text().isEmpty());
        return spans;
    }
}
