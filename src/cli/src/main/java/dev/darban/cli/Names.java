package dev.darban.cli;

import dev.darban.core.backlog.DestinationControl;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

public final class Names {
    private Names() {}

    /** The name as Darban spells it. One that does not exist is refused, with the real ones listed. */
    public static String existing(String kind, String typed, Collection<String> names) {
        String name = typed.strip().toLowerCase(Locale.ROOT);
        if (!names.contains(name)) {
            throw Failure.usage("there is no " + kind + " " + typed + "; there "
                    + (names.isEmpty() ? "is none" : "are " + String.join(", ", names)));
        }
        return name;
    }

    /** Reads nothing if no name was typed. */
    public static Set<String> destinations(List<String> typed, DestinationControl destinations) {
        Set<String> known = typed.isEmpty() ? Set.of() : destinations.knownNames();
        return typed.stream()
                .map(name -> existing("destination", name, known))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
