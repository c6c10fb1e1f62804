package dev.darban.cli.console;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A stretch of JSON. A string's content is set apart, so that Persian reads right to left and moves nothing around it. */
public record Span(String text, boolean isolated) {
    private static final Pattern STRING = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"");

    static List<Span> of(String json) {
        List<Span> spans = new ArrayList<>();
        int shown = 0;
        for (Matcher string = STRING.matcher(json); string.find(); ) {
            if (string.group(1).chars().anyMatch(character -> character > 127)) {
                spans.add(new Span(json.substring(shown, string.start(1)), false));
                spans.add(new Span(string.group(1), true));
                shown = string.end(1);
            }
        }
        spans.add(new Span(json.substring(shown), false));
        return spans;
    }
}
