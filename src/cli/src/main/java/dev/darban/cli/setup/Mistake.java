package dev.darban.cli.setup;

import dev.darban.cli.Failure;
import dev.darban.cli.Names;
import dev.darban.cli.Pasted;
import dev.darban.cli.dev.Installation;
import dev.darban.core.Settings;
import dev.darban.core.destination.DestinationSettings;
import dev.darban.core.provider.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A setting that the functions accept, but that cannot do what was meant. Only commands look for these, so that none
 * ever stops a function.
 *
 * @param part the wrong item of a list, or empty
 */
public record Mistake(String setting, String part, String message) {

    /** @param values those of both functions, since each knows only some of the sources */
    public static List<Mistake> allIn(Map<String, String> values, Settings settings) {
        List<Mistake> mistakes = new ArrayList<>();
        settings.unknownNames().forEach(name -> mistakes.add(unknown(name, values)));
        values.forEach((name, value) -> {
            // An expression may need such characters: Persian has U+200C inside words.
            if (SettingsFile.holds(name) && !name.matches(".*_(FILTER|BODY)")) {
                Pasted.invisibleIn(value.replaceAll("\\s", " "))
                        .ifPresent(flaw -> mistakes.add(new Mistake(name, value, name + " " + flaw)));
            }
        });
        settings.destinations().forEach(each -> mistakes.addAll(inRouting(each, values, settings.sources())));
        return mistakes;
    }

    /** Ends the command if there is any. */
    public static void refuse(List<Mistake> mistakes) {
        if (!mistakes.isEmpty()) {
            throw Failure.usage(mistakes.stream().map(Mistake::message).collect(Collectors.joining("; ")));
        }
    }

    boolean isAmong(List<Mistake> others) {
        return others.stream().anyMatch(other -> other.setting.equals(setting) && other.part.equals(part));
    }

    private static Mistake unknown(String name, Map<String, String> values) {
        String advice = Owners.flawInOwner(name)
                .map(flaw -> ": " + flaw)
                .or(() -> Names.nearest(name, Settings.namesBeside(values)).map(Names::didYouMean))
                .orElse("; " + Installation.current().manual("configuration.md")
                        + " lists them, and a <NAME> is only letters and digits");
        return new Mistake(name, "", "there is no setting " + name + advice);
    }

    private static List<Mistake> inRouting(
            DestinationSettings destination, Map<String, String> values, Sources sources) {
        String sourcesName = DestinationSettings.setting(destination.name(), "SOURCES");
        String typesName = DestinationSettings.setting(destination.name(), "TYPES");
        Set<String> chosen = destination.sources();
        List<Mistake> mistakes = chosen.stream()
                .filter(source -> sources.named(source).isEmpty())
                .map(source -> new Mistake(
                        sourcesName, source, sourcesName + ": " + Names.missing("source", source, sources.names())))
                .toList();
        if (!mistakes.isEmpty()) {
            return mistakes;
        }
        PossibleTypes possible = new PossibleTypes(sources.all().stream()
                .filter(source -> chosen.isEmpty() || chosen.contains(source.name()))
                .toList());
        String none = chosen.isEmpty() ? "no source" : "none of its SOURCES";
        return items(values, typesName).stream()
                .filter(pattern -> !possible.include(pattern))
                .map(pattern -> new Mistake(
                        typesName, pattern, typesName + ": " + none + " gives " + pattern + possible.advice(pattern)))
                .toList();
    }

    private static List<String> items(Map<String, String> values, String name) {
        return Stream.of(values.getOrDefault(name, "").toLowerCase(Locale.ROOT).split("[,\\s]+"))
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
