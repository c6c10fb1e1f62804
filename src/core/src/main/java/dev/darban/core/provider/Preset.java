package dev.darban.core.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.darban.core.settings.Values;
import dev.darban.core.text.Durations;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A sender that Darban knows, from its file under {@code presets/}. The file has a source's settings, an empty line, and
 * a sample request's headers and body. The three providers that are code have only the {@code ABOUT_} settings.
 */
public record Preset(String name, Map<String, String> settings, Optional<Provider> provider) {
    private static final Pattern SETTING = Pattern.compile("(?m)^([A-Z_]+)=(.*(?:\\n .*)*)");
    private static final Pattern HEADER = Pattern.compile("([\\w-]+): (.*)\\n");
    private static final String ABOUT = "ABOUT_";

    /** A native build reads them all as it is built. On a JVM, they are read only once a source needs one. */
    private static final class Loaded {
        static final Map<String, Preset> ALL =
                new TreeMap<>(resource("index").lines().collect(Collectors.toMap(name -> name, Preset::load)));
    }

    public static List<Preset> all() {
        return List.copyOf(Loaded.ALL.values());
    }

    public static Optional<Preset> named(String name) {
        return Optional.ofNullable(Loaded.ALL.get(name));
    }

    /** @param topic {@code SECRET}, {@code UNSIGNED}, {@code RETRIES} or {@code PROOF} */
    public String about(String topic) {
        return settings.getOrDefault(ABOUT + topic, "");
    }

    /** The settings that would describe this sender without its preset. */
    public Map<String, String> description() {
        Map<String, String> description = new LinkedHashMap<>(settings);
        description.keySet().removeIf(setting -> setting.startsWith(ABOUT));
        return description;
    }

    /** A source may give a preset that signs a time its own {@code TOLERANCE}. */
    Optional<Provider> providerFor(Values source) {
        return provider.map(usual -> usual instanceof DescribedProvider described
                        && usual.scheme().timestamp().isPresent()
                        && source.parsed("TOLERANCE", Durations::positive).isPresent()
                ? withTolerance(source.required("TOLERANCE", ""), described.example())
                : usual);
    }

    private Provider withTolerance(String tolerance, Sample sample) {
        Map<String, String> changed = description();
        changed.put("TOLERANCE", tolerance);
        return describe(name, changed, sample);
    }

    private static Preset load(String name) {
        String[] parts = resource(name + ".txt").split("\n\n", 2);
        Map<String, String> settings = new LinkedHashMap<>();
        SETTING.matcher(parts[0])
                .results()
                .forEach(line -> settings.put(line.group(1), line.group(2).replaceAll("\\n +", " ")));
        Preset text = new Preset(name, settings, Optional.empty());
        return parts.length == 1
                ? text
                : new Preset(name, settings, Optional.of(describe(name, text.description(), sample(parts[1]))));
    }

    private static Provider describe(String name, Map<String, String> settings, Sample sample) {
        Values values = Values.unprefixed(settings);
        Provider provider = DescribedProvider.ofPreset(name, values, sample);
        values.unread().forEach(setting -> values.problem(setting, "means nothing in the preset " + name));
        values.throwProblems();
        return provider;
    }

    private static Sample sample(String text) {
        Map<String, String> headers = new HashMap<>();
        int start = 0;
        for (Matcher header = HEADER.matcher(text);
                header.region(start, text.length()).lookingAt();
                start = header.end()) {
            headers.put(header.group(1), header.group(2));
        }
        return new Sample(headers, text.substring(start).strip());
    }

    private static String resource(String name) {
        try (InputStream file = requireNonNull(Preset.class.getResourceAsStream("/presets/" + name), name)) {
            return new String(file.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
