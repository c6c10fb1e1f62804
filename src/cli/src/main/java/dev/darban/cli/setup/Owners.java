package dev.darban.cli.setup;

import dev.darban.core.provider.Providers;
import dev.darban.core.provider.Source;
import dev.darban.core.provider.Sources;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The source or destination that a setting belongs to, as the prefix that its settings share. */
public final class Owners {
    private static final Pattern OWNED = Pattern.compile("DARBAN_(SOURCES|DESTINATIONS)_([^_]+)_");

    private Owners() {}

    /** Empty for a setting that is about neither. */
    public static String of(String setting) {
        Matcher owned = OWNED.matcher(setting);
        return owned.lookingAt() ? owned.group() : "";
    }

    /** Those that these settings give a provider or an address, and the sources that always exist. */
    public static Set<String> definedBy(Map<String, String> settings) {
        return Stream.concat(
                        settings.keySet().stream()
                                .filter(name -> name.equals(of(name) + "PROVIDER")
                                        || (source(name).isEmpty() && name.endsWith("_URL"))),
                        Sources.BUILT_IN.stream().map(source -> Source.setting(source, "")))
                .map(Owners::of)
                .filter(owner -> !owner.isEmpty())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether the setting is that of a source whose name alone does not say how to verify it. */
    public static boolean needsProvider(String setting) {
        return source(setting).filter(name -> Providers.named(name).isEmpty()).isPresent();
    }

    static Optional<String> source(String setting) {
        Matcher owned = OWNED.matcher(setting);
        return owned.lookingAt() && owned.group(1).equals("SOURCES")
                ? Optional.of(owned.group(2).toLowerCase(Locale.ROOT))
                : Optional.empty();
    }
}
