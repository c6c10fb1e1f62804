package dev.darban.core.http;

import dev.darban.core.settings.Urls;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The URLs that a request may make Darban fetch.
 *
 * @param form must match all of a URL after its {@code https://}
 * @param local whether plain http is allowed too
 */
public record TrustedUrls(Pattern form, boolean local) {
    private static final int MAX_LENGTH = 2048;

    public static TrustedUrls parse(String regex, boolean local) {
        try {
            return new TrustedUrls(Pattern.compile(regex), local);
        } catch (java.util.regex.PatternSyntaxException e) {
            throw new IllegalArgumentException("must be a regular expression: " + e.getDescription());
        }
    }

    public Optional<URI> vet(String text) {
        try {
            return Optional.of(text)
                    .filter(url -> url.length() <= MAX_LENGTH)
                    .map(url -> Urls.parse(url, local))
                    .filter(url -> url.getRawFragment() == null)
                    .filter(url -> form.matcher(url.getRawSchemeSpecificPart().substring("//".length()))
                            .matches());
        } catch (IllegalArgumentException notHttps) {
            return Optional.empty();
        }
    }
}
