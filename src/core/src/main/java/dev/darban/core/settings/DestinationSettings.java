package dev.darban.core.settings;

import dev.darban.core.signature.KeyFormat;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A URL with its secrets, a queue, or neither where the settings only narrow the types of a Java handler. */
public record DestinationSettings(
        String name, Optional<URI> url, List<Secret> secrets, Optional<String> queueUrl, Optional<TypePatterns> types) {

    static List<DestinationSettings> readAll(Values destinations, boolean local) {
        return destinations.names().stream()
                .map(name -> read(name, destinations.under(name), local))
                .toList();
    }

    /** The environment name of one of a destination's settings. */
    public static String setting(String destination, String suffix) {
        return "DARBAN_DESTINATIONS_" + destination.toUpperCase(Locale.ROOT) + "_" + suffix;
    }

    private static DestinationSettings read(String name, Values values, boolean local) {
        if (values.text("URL").isPresent() && values.text("QUEUE_URL").isPresent()) {
            values.problem("URL", "and " + setting(name, "QUEUE_URL") + " are both set: give each its own name");
        }
        return new DestinationSettings(
                name,
                values.parsed("URL", url -> Urls.parse(url, local)),
                values.secrets("SECRET", KeyFormat.WHSEC::bytes),
                values.parsed("QUEUE_URL", url -> Urls.parse(url, true).toString()),
                values.parsed("TYPES", TypePatterns::parse));
    }
}
