package dev.darban.cli.dev;

import dev.darban.cli.setup.Mistake;
import dev.darban.cli.setup.OwnSecrets;
import dev.darban.cli.setup.Owners;
import dev.darban.cli.setup.SettingsFile;
import dev.darban.core.Settings;
import dev.darban.core.provider.Source;
import dev.darban.core.provider.coinland.Coinland;
import dev.darban.core.settings.SettingKind;
import dev.darban.core.signature.Authentication;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The settings of {@code darban dev}: the environment's, the file's, those kept from earlier runs, then generated secrets. */
final class DevSettings {
    private final DataDirectory data;
    private final Map<String, String> given = new TreeMap<>();
    private final Set<String> setAside = new HashSet<>();
    private final Map<String, String> all;
    private final List<Mistake> mistakes;

    /** A file replaces all kept settings that are not secret, and a mistake in it is refused. */
    DevSettings(Map<String, String> environment, Optional<Map<String, String>> file, DataDirectory data) {
        this.data = data;
        file.ifPresent(given::putAll);
        environment.forEach((name, value) -> {
            if (name.startsWith("DARBAN_") && !value.isEmpty() && !SettingsFile.WIRING.contains(name)) {
                given.put(name, value);
            }
        });
        all = new TreeMap<>(data.secrets());
        leaveOut(name -> file.isPresent() && SettingsFile.holds(name));
        all.putAll(given);
        Set<String> defined = Owners.definedBy(all);
        leaveOut(name -> !given.containsKey(name)
                && SettingKind.of(name).isSecret()
                && Owners.needsProvider(name)
                && !defined.contains(Owners.of(name)));

        mistakes = Mistake.allIn(all, parse(all));
        file.ifPresent(values -> Mistake.refuse(mistakes.stream()
                .filter(mistake -> values.containsKey(mistake.setting()))
                .toList()));
        parse(all).sources().all().forEach(this::generateKeys);
        secretNames(parse(all)).forEach(name -> all.putIfAbsent(name, OwnSecrets.generate(name)));
        keep(all);
    }

    Map<String, String> all() {
        return all;
    }

    List<Mistake> mistakes() {
        return mistakes;
    }

    static Settings parse(Map<String, String> settings) {
        Map<String, String> complete =
                new HashMap<>(Map.of("DARBAN_TABLE", "-", "DARBAN_QUEUE_URL", "-", "DARBAN_LOCAL", "true"));
        complete.putAll(settings);
        return Settings.read(complete);
    }

    /** What came from the environment or the file is not written to disk, and displaces nothing that was kept. */
    synchronized void keep(Map<String, String> current) {
        Map<String, String> earlier = data.secrets();
        earlier.keySet().removeIf(name -> !given.containsKey(name) && !setAside.contains(name));
        current.forEach((name, value) -> {
            if (!value.equals(given.get(name))) {
                earlier.put(name, value);
            }
        });
        data.keepSecrets(earlier);
    }

    /** Such kept settings stay on disk, for a later run that has a use for them. */
    private void leaveOut(Predicate<String> unused) {
        all.keySet().stream().filter(unused).forEach(setAside::add);
        all.keySet().removeIf(unused);
    }

    /** Where only the vendor has the private key, {@code darban send} signs with a pair that is made here. */
    private void generateKeys(Source source) {
        Authentication authentication = source.provider().authentication();
        String pair = Source.setting(source.name(), "KEY_PAIR");
        authentication
                .keyAlgorithm()
                .filter(algorithm -> source.ownPair().isEmpty())
                .ifPresent(algorithm -> all.put(pair, algorithm.generatePair().reveal()));
        all.computeIfAbsent(
                Source.setting(source.name(), "SECRET"),
                name -> authentication
                        .generateSecret(all.getOrDefault(pair, ""))
                        .reveal());
    }

    private static List<String> secretNames(Settings settings) {
        List<String> names = new ArrayList<>(OwnSecrets.namesIn(settings));
        for (Source source : settings.sources().all()) {

            if (source.provider().name().equals(Coinland.NAME)) {
                names.add(Source.setting(source.name(), "API_KEY"));
            }
        }

        return names;
    }
}
