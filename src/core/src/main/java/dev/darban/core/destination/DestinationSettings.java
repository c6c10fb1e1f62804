package dev.darban.core.destination;

import dev.darban.core.runner.RetryPolicy;
import dev.darban.core.settings.Secret;
import dev.darban.core.settings.Urls;
import dev.darban.core.settings.Values;
import dev.darban.core.signature.KeyFormat;
import dev.darban.core.text.TypePatterns;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A URL with its secrets, a queue, or neither where the settings are those of a Java handler. */
public record DestinationSettings(
        String name,
        Optional<URI> url,
        List<Secret> secrets,
        Optional<String> queueUrl,
        Optional<TypePatterns> types,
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
        return new DestinationSettings(
                name,
                values.parsed("URL", url -> Urls.parse(url, values.isLocal())),
                values.secrets("SECRET", KeyFormat.WHSEC::bytes),
                values.parsed("QUEUE_URL", url -> Urls.parse(url, true).toString()),
                values.parsed("TYPES", TypePatterns::parse),
                SendPolicy.read(values, retry));
    }
}
