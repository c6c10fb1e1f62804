package dev.darban.core.provider;

import dev.darban.core.settings.Secret;
import dev.darban.core.settings.Urls;
import dev.darban.core.settings.Values;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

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

    private static final URI COINLAND_API = URI.create("https://my.coinlandexchange.com");

    /** The environment name of one of a source's settings. */
    public static String setting(String source, String suffix) {
        return "DARBAN_SOURCES_" + source.toUpperCase(Locale.ROOT) + "_" + suffix;
    }

    static Optional<Source> read(String name, Values values) {
        boolean local = values.isLocal();
        String providerName = values.text("PROVIDER").orElse(name).toLowerCase(Locale.ROOT);
        return Providers.configure(providerName, values)
                .map(provider -> new Source(
                        name,
                        provider,
                        values.secrets("SECRET", provider.scheme().keyFormat()::bytes),
                        values.verbatim("VERIFY_TOKEN").map(Secret::new),
                        values.parsed("API_KEY", Source::headerSafe),
                        values.parsed("API_URL", url -> Urls.parse(url, local))
                                .or(() -> Optional.of(COINLAND_API).filter(url -> !local))));
    }

    private static Secret headerSafe(String key) {
        if (!key.matches("[ -~]+")) {
            throw new IllegalArgumentException("must be printable ASCII on one line");
        }
        return new Secret(key);
    }
}
