package dev.darban.cli.setup;

import dev.darban.core.Settings;
import dev.darban.core.destination.DestinationSettings;
import dev.darban.core.provider.Source;
import dev.darban.core.signature.KeyFormat;
import dev.darban.core.text.Ids;
import java.util.ArrayList;
import java.util.List;

/** The secrets that Darban makes itself, as opposed to those that a provider gives out. */
public final class OwnSecrets {
    private OwnSecrets() {}

    public static List<String> namesIn(Settings settings) {
        List<String> names = new ArrayList<>(List.of("DARBAN_ORDERS_TOKEN"));
        settings.sources().all().stream()
                .filter(source -> source.provider().handshake().isPresent())
                .forEach(source -> names.add(Source.setting(source.name(), "VERIFY_TOKEN")));
        settings.destinations().stream()
                .filter(destination -> destination.url().isPresent())
                .forEach(destination -> names.add(DestinationSettings.setting(destination.name(), "SECRET")));
        return names;
    }

    public static String generate(String name) {
        return name.endsWith("_SECRET") ? KeyFormat.generate().reveal() : Ids.random();
    }
}
