package dev.darban.core.text;

import java.util.regex.Pattern;

/** Event types such as {@code coinland.order.*}, where a star stands for any text, dots included. */
public final class TypePatterns {
    public static final TypePatterns ALL = parse("*");

    private final Pattern any;

    private TypePatterns(Pattern any) {
        this.any = any;
    }

    /** Patterns are separated by commas or spaces. */
    public static TypePatterns parse(String patterns) {
        if (!patterns.matches("[\\w.*/:,\\s-]+") || patterns.matches("[,\\s]+")) {
            throw new IllegalArgumentException("must be types or patterns, such as flux.event,coinland.order.*");
        }
        String alternatives = patterns.replace(".", "\\.").replace("*", ".*").replaceAll("[,\\s]+", "|");
        return new TypePatterns(Pattern.compile(alternatives, Pattern.CASE_INSENSITIVE));
    }

    /**
     * Whether one pattern can match a type that a provider gives.
     *
     * @param given a type, or the start of one followed by a star
     */
    public static boolean overlap(String pattern, String given) {
        if (!given.endsWith("*")) {
            return parse(pattern).matches(given);
        }
        // From the pattern's first star on, the sender can supply whatever the pattern asks for.
        String start = pattern.replaceFirst("\\*.*", "*");
        return parse(given).matches(start) || parse(start).matches(given);
    }

    public boolean matches(String type) {
        return any.matcher(type).matches();
    }
}
