package dev.darban.cli.setup;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The dotenv syntax, with no expansion of variables. The JVM's usual library, dotenv-java, is not used: it refuses
 * {@code export}, keeps single quotes in the value, and silently drops all that follows an unclosed quote.
 */
final class Dotenv {
    private static final Pattern NO_ENTRY = Pattern.compile("\\h*+(?:#[^\n]*+)?\n");
    private static final Pattern NAME = Pattern.compile("\\h*+(?:export\\h++)?(\\w++)\\h*+=");
    private static final Pattern QUOTED =
            Pattern.compile("\\h*+(?:'(?<single>[^']*+)'|\"(?<double>(?:[^\"\\\\]++|\\\\(?s:.))*+)\")" + NO_ENTRY);
    private static final Pattern BARE = Pattern.compile("(?!\\h*+['\"“”‘’])([^\n]*?)(?:\\h#[^\n]*+)?\n");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|[nrt\\\\\"$`])");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}\uFFFD]");

    private Dotenv() {}

    record Entry(int line, String name, String value) {}

    /** A malformed line is refused by its number alone, since it may hold a secret. */
    static List<Entry> parse(String content) {
        String text = content.replaceAll("\r\n?", "\n") + "\n";
        List<Entry> entries = new ArrayList<>();
        Matcher next = NO_ENTRY.matcher(text);
        for (int at = 0, line = 1; at < text.length(); at = next.end()) {
            if (!matchesAt(next, NO_ENTRY, at)) {
                if (!matchesAt(next, NAME, at)) {
                    throw new IllegalArgumentException("line " + line + " is neither NAME=value nor a # comment");
                }
                entries.add(new Entry(line, next.group(1), value(next, line)));
            }
            line += (int) text.substring(at, next.end()).lines().count();
        }
        return entries;
    }

    /** One printable line that {@link #parse} reads back exactly, and in which a shell would run nothing. */
    static String line(String name, String value) {
        if (value.matches("[\\w.,:/*@%+=-]*")) {
            return name + "=" + value;
        }
        if (!value.contains("'") && !UNPRINTABLE.matcher(value).find()) {
            return name + "='" + value + "'";
        }
        String escaped = value.replaceAll("[\\\\\"$`]", "\\\\$0").replace("\n", "\\n");
        return name + "=\""
                + UNPRINTABLE
                        .matcher(escaped)
                        .replaceAll(found -> found.group()
                                .chars()
                                .mapToObj("\\\\u%04x"::formatted)
                                .collect(Collectors.joining()))
                + "\"";
    }

    private static String value(Matcher next, int line) {
        int at = next.end();
        if (matchesAt(next, QUOTED, at)) {
            return next.group("single") != null
                    ? next.group("single")
                    : ESCAPE.matcher(next.group("double"))
                            .replaceAll(found -> Matcher.quoteReplacement(unescaped(found.group(1))));
        }
        if (matchesAt(next, BARE, at)) {
            return next.group(1).replaceAll("^\\h++|(?<!\\h)\\h++\\z", "");
        }
        throw new IllegalArgumentException(
                "line " + line + " has a quote that is curly, is not closed, or is closed before the value ends");
    }

    private static String unescaped(String escape) {
        return switch (escape.charAt(0)) {
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'u' -> Character.toString(Integer.parseInt(escape.substring(1), 16));
            default -> escape;
        };
    }

    private static boolean matchesAt(Matcher matcher, Pattern pattern, int at) {
        return matcher.usePattern(pattern).region(at, matcher.regionEnd()).lookingAt();
    }
}
