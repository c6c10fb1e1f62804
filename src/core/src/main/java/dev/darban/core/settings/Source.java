package dev.darban.core.settings;

import dev.darban.core.provider.Provider;
import dev.darban.core.provider.Providers;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * One configured endpoint.
 *
 * @param secrets the current secret, then the previous one; none until the provider has shown one
 */
public record Source(
        String name,
        Provider provider,
        List<Secret> secrets,
        Optional<Secret> verifyToken,
        Optional<Secret> apiKey,
        Optional<URI> apiUrl) {

    private static final List<String> BUILT_IN = List.of("meta", "flux", "coinland");
    private static final List<String> DEFINING =
            List.of("PROVIDER", "SECRET", "PREVIOUS_SECRET", "VERIFY_TOKEN", "API_KEY", "API_URL");

    static Map<String, Source> readAll(Values sources, boolean local) {
        Set<String> names = sources.names();
        names.removeIf(name -> DEFINING.stream()
                .allMatch(setting -> sources.under(name).verbatim(setting).isEmpty()));
        names.addAll(BUILT_IN);
        Map<String, Source> all = new TreeMap<>();
        names.forEach(name -> read(name, sources.under(name), local).ifPresent(source -> all.put(name, source)));
        return all;
    }

    /** The environment name of one of a source's settings. */
    public static String setting(String source, String suffix) {
        return "DARBAN_SOURCES_" + source.toUpperCase(Locale.ROOT) + "_" + suffix;
    }

    private static Optional<Source> read(String name, Values values, boolean local) {
        String providerName = values.text("PROVIDER").orElse(name).toLowerCase(Locale.ROOT);
        return Providers.configure(providerName, values)
                .map(provider -> new Source(
                        name,
                        provider,
                        values.secrets("SECRET", provider.scheme().keyFormat()::bytes),
                        values.verbatim("VERIFY_TOKEN").map(Secret::new),
                        values.parsed("API_KEY", Source::headerSafe),
                        values.parsed("API_URL", url -> Urls.parse(url, local))));
    }

    private static Secret headerSafe(String key) {
        if (!key.matches("[ -~]+")) {
            throw new IllegalArgumentException("must be printable ASCII on one line");
        }
        return new Secret(key);
    }
}
