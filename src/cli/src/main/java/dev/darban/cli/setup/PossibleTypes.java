package dev.darban.cli.setup;

import dev.darban.cli.Names;
import dev.darban.core.provider.Providers;
import dev.darban.core.provider.Source;
import dev.darban.core.text.TypePatterns;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The event types that some sources can give. */
record PossibleTypes(List<Source> sources) {

    boolean include(String pattern) {
        return types().anyMatch(type -> TypePatterns.overlap(pattern, type));
    }

    /** What to say after a pattern that is not included. */
    String advice(String pattern) {
        String sender = pattern.replaceFirst("\\..*", "");
        String rest = pattern.substring(sender.length());
        if (Providers.names().contains(sender) && providers().noneMatch(sender::equals)) {
            return "; it needs a source whose provider is " + sender;
        }
        // A type begins with its provider's name, which is easily confused with its source's.
        Optional<String> bySource = sources.stream()
                .filter(source -> source.name().equals(sender))
                .map(source -> source.provider().name() + rest)
                .filter(this::include)
                .findFirst();
        List<String> candidates = Stream.concat(
                        types().flatMap(type -> Stream.of(type, type.replaceFirst("[^.]+$", "*"))),
                        providers().map(provider -> provider + rest).filter(this::include))
                .toList();
        return bySource.or(() -> Names.nearest(pattern, candidates))
                .map(Names::didYouMean)
                .orElseGet(() -> "; the types are " + types().collect(Collectors.joining(", ")));
    }

    private Stream<String> providers() {
        return sources.stream().map(source -> source.provider().name());
    }

    private Stream<String> types() {
        return sources.stream()
                .flatMap(source -> source.provider().types().stream())
                .distinct();
    }
}
