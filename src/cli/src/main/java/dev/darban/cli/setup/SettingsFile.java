package dev.darban.cli.setup;

import dev.darban.cli.Failure;
import dev.darban.cli.Input;
import dev.darban.core.settings.SettingKind;
import dev.darban.core.settings.SettingsSecret;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The settings that are not secret, as a team keeps them in version control. */
public final class SettingsFile {
    /** These tie the functions to their own stack, so no file sets them. */
    public static final Set<String> WIRING = Set.of(
            "DARBAN_TABLE",
            "DARBAN_QUEUE_URL",
            "DARBAN_PRIORITY_QUEUE_URL",
            "DARBAN_BACKLOG_QUEUE_URL",
            SettingsSecret.ID);

    private static final int MAX_BYTES = 1 << 20;

    private SettingsFile() {}

    /** Whether the setting belongs in such a file. */
    public static boolean holds(String name) {
        return !SettingKind.of(name).isSecret() && !WIRING.contains(name) && !name.equals("DARBAN_LOCAL");
    }

    /** No refusal quotes a value. */
    public static Map<String, String> read(String file) throws IOException {
        try {
            return parse(Input.bytes(file, MAX_BYTES + 1));
        } catch (IllegalArgumentException e) {
            throw Failure.usage(file + ": " + e.getMessage());
        }
    }

    static Map<String, String> parse(byte[] bytes) {
        if (bytes.length > MAX_BYTES) {
            throw new IllegalArgumentException("it is over 1 MiB, which no settings file is");
        }
        String text = Input.text(bytes);
        if (text.contains("\uFFFD") || text.contains("\0")) {
            throw new IllegalArgumentException("it is not UTF-8; save it in that encoding");
        }
        if (text.isBlank()) {
            throw new IllegalArgumentException("it is empty; to have no settings at all, give it a # comment");
        }
        Map<String, String> values = new TreeMap<>();
        Map<String, Integer> lines = new HashMap<>();
        for (Dotenv.Entry entry : Dotenv.parse(text)) {
            String name = entry.name().toUpperCase(Locale.ROOT);
            problem(name, lines.put(name, entry.line())).ifPresent(problem -> {
                throw new IllegalArgumentException("line " + entry.line() + " " + problem);
            });
            if (!entry.value().isEmpty()) {
                values.put(name, entry.value());
            }
        }
        return values;
    }

    private static Optional<String> problem(String name, @Nullable Integer earlierLine) {
        if (!name.startsWith("DARBAN_")) {
            return Optional.of("has a name that does not start with DARBAN_");
        }
        if (SettingKind.of(name).isSecret()) {
            return Optional.of(
                    "holds the secret " + name + "; take it out of the file, and run: darban secrets set " + name);
        }
        if (!holds(name)) {
            return Optional.of("sets " + name + ", which only the template or darban dev may set");
        }
        return Optional.ofNullable(earlierLine).map(line -> "sets " + name + " again, after line " + line);
    }
}
