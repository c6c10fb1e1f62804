package dev.darban.cli;

import dev.darban.core.backlog.DestinationControl;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;

public final class Names {
    private Names() {}

    /** The name as Darban spells it. One that does not exist is refused, with the nearest real one, or all. */
    public static String existing(String kind, String typed, Collection<String> names) {
        String name = typed.strip().toLowerCase(Locale.ROOT);
        if (!names.contains(name)) {
            throw Failure.usage(missing(kind, typed, names));
        }
        return name;
    }

    public static String missing(String kind, String typed, Collection<String> names) {
        return "there is no " + kind + " " + typed
                + nearest(typed.strip().toLowerCase(Locale.ROOT), names)
                        .map(Names::didYouMean)
                        .orElse("")
                + "; there " + (names.isEmpty() ? "is none" : "are " + String.join(", ", names));
    }

    /** Empty if every name is further off than a slip of the fingers would be. */
    public static Optional<String> nearest(String typed, Collection<String> names) {
        LevenshteinDistance edits = new LevenshteinDistance(Math.min(3, (typed.length() + 1) / 2));
        return names.stream()
                .filter(name -> edits.apply(typed, name) >= 0)
                .min(Comparator.comparing(name -> edits.apply(typed, name)));
    }

    public static String didYouMean(String name) {
        return " (did you mean " + name + "?)";
    }

    /** Reads nothing if no name was typed. */
    public static Set<String> destinations(List<String> typed, DestinationControl destinations) {
        Set<String> known = typed.isEmpty() ? Set.of() : destinations.knownNames();
        return typed.stream()
                .map(name -> existing("destination", name, known))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
