package dev.darban.core.destination;

import dev.darban.core.runner.RetryPolicy;
import dev.darban.core.settings.Secret;
import dev.darban.core.settings.Urls;
import dev.darban.core.settings.Values;
import dev.darban.core.signature.KeyFormat;
import dev.darban.core.text.Expression;
import dev.darban.core.text.TypePatterns;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * A URL with its secrets, a queue, or neither where the settings are those of a Java handler.
 *
 * @param sources none for all
 * @param body what is sent in place of the event
 */
public record DestinationSettings(
        String name,
        Optional<URI> url,
        List<Secret> secrets,
        ExtraHeaders headers,
        Optional<String> queueUrl,
        Optional<TypePatterns> types,
        Set<String> sources,
        Optional<Expression> filter,
        Optional<Expression> body,
        SendPolicy policy) {

    public static List<DestinationSettings> readAll(Values destinations, RetryPolicy retry) {
        return destinations.names().stream()
                .map(name -> read(name, destinations.under(name), retry))
                .toList();
    }

    /** The environment name of one of a destination's settings. */
    public static String setting(String destination, String suffix) {
        return "DARBAN_DESTINATIONS_" + destination.toUpperCase(Locale.ROOT) + "_" + suffix;
    }

    public boolean hasAddress() {
        return url.isPresent() || queueUrl.isPresent();
    }

    private static DestinationSettings read(String name, Values values, RetryPolicy retry) {
        if (values.text("URL").isPresent() && values.text("QUEUE_URL").isPresent()) {
            values.problem("URL", "and " + setting(name, "QUEUE_URL") + " are both set: give each its own name");
        }
        if (values.text("HEADERS").isPresent() && values.text("QUEUE_URL").isPresent()) {
            values.problem("HEADERS", "is for a URL, and this destination is a queue");
        }
        return new DestinationSettings(
                name,
                values.parsed("URL", url -> Urls.parse(url, values.isLocal())),
                values.secrets("SECRET", KeyFormat.WHSEC::bytes),
                values.parsed("HEADERS", ExtraHeaders::parse).orElse(ExtraHeaders.NONE),
                values.parsed("QUEUE_URL", url -> Urls.parse(url, true).toString()),
                values.parsed("TYPES", TypePatterns::parse),
                values.parsed("SOURCES", DestinationSettings::sourceNames).orElse(Set.of()),
                values.parsed("FILTER", Expression::parse),
                values.parsed("BODY", Expression::parse),
                SendPolicy.read(values, retry));
    }

    private static Set<String> sourceNames(String text) {
        if (!text.matches("\\p{Alnum}[\\p{Alnum},\\s]*")) {
            throw new IllegalArgumentException("must be names of sources, such as eu,flux");
        }
        return new TreeSet<>(List.of(text.toLowerCase(Locale.ROOT).split("[,\\s]+")));
    }
}
