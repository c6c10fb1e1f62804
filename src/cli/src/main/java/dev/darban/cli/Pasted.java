package dev.darban.cli;

import dev.darban.core.settings.SettingKind;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What copying and pasting adds to a value unnoticed. No description quotes the value. */
public final class Pasted {
    /** Controls, format characters, odd spaces, and the fillers and selectors that fonts draw as nothing. */
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Z}"
            + "\\u034F\\u115F\\u1160\\u17B4\\u17B5\\u180B-\\u180F\\u2800\\u3164\\uFE00-\\uFE0F\\uFFA0&&[^ \\n]]");

    private static final Pattern QUOTED = Pattern.compile("(?s)([\"'`]).*\\1|[“”„‘’«»].*|.*[“”„‘’«»]");

    private Pasted() {}

    /** Of a list of headers, each line and each value is looked at too. */
    public static Optional<String> flawInSecret(String name, String value) {
        Stream<String> parts = isHeaders(name)
                ? value.lines().flatMap(line -> Stream.of(line, line.substring(line.indexOf(':') + 1)))
                : Stream.empty();
        if (Stream.concat(Stream.of(value), parts)
                .anyMatch(part -> QUOTED.matcher(part.strip()).matches())) {
            return Optional.of("is in quotes");
        }
        return invisibleIn(value)
                .or(() -> Optional.of("starts or ends with a space")
                        .filter(flaw -> !isHeaders(name) && !value.equals(value.strip())));
    }

    public static Optional<String> invisibleIn(String value) {
        return INVISIBLE.matcher(value).results().findFirst().map(found -> {
            int character = value.codePointAt(found.start());
            return "has the invisible character U+%04X (%s) at position %d"
                    .formatted(character, Character.getName(character), value.codePointCount(0, found.start()) + 1);
        });
    }

    static boolean isHeaders(String name) {
        return SettingKind.of(name) == SettingKind.DESTINATION_HEADERS;
    }
}
