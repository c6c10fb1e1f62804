package dev.darban.cli.dev;

import dev.darban.cli.setup.OwnSecrets;
import dev.darban.core.Settings;
import dev.darban.core.provider.Source;
import dev.darban.core.provider.coinland.Coinland;
import dev.darban.core.settings.SettingsSecret;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The settings of {@code darban dev}: the environment's, then those kept from earlier runs, then generated secrets. */
final class DevSettings {
    private final DataDirectory data;
    private final Map<String, String> given = new TreeMap<>();
    private final Map<String, String> all;

    DevSettings(Map<String, String> environment, DataDirectory data) {
        this.data = data;
        environment.forEach((name, value) -> {
            if (name.startsWith("DARBAN_") && !value.isEmpty()) {
                given.put(name, value);
            }
        });
        Stream.of(
                        "DARBAN_TABLE",
                        "DARBAN_QUEUE_URL",
                        "DARBAN_PRIORITY_QUEUE_URL",
                        "DARBAN_BACKLOG_QUEUE_URL",
                        SettingsSecret.ID)
                .forEach(given::remove);
        all = new TreeMap<>(data.secrets());
        all.putAll(given);
        secretNames(parse(all)).forEach(name -> all.putIfAbsent(name, OwnSecrets.generate(name)));
        keep(all);
    }

    Map<String, String> all() {
        return all;
    }

    static Settings parse(Map<String, String> settings) {
        Map<String, String> complete =
                new HashMap<>(Map.of("DARBAN_TABLE", "-", "DARBAN_QUEUE_URL", "-", "DARBAN_LOCAL", "true"));
        complete.putAll(settings);
        return Settings.read(complete);
    }

    /** What came from the environment is not written to disk, and does not displace what was kept under its name. */
    synchronized void keep(Map<String, String> current) {
        Map<String, String> earlier = data.secrets();
        earlier.keySet().retainAll(given.keySet());
        current.forEach((name, value) -> {
            if (!value.equals(given.get(name))) {
                earlier.put(name, value);
            }
        });
        data.keepSecrets(earlier);
    }

    private static List<String> secretNames(Settings settings) {
        List<String> names = new ArrayList<>(OwnSecrets.namesIn(settings));
        for (Source source : settings.sources().all()) {
            names.add(Source.setting(source.name(), "SECRET"));

            if (source.provider().name().equals(Coinland.NAME)) {
                names.add(Source.setting(source.name(), "API_KEY"));
            }
        }

        return names;
    }
}
