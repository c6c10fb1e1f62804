package dev.darban.core.provider;

import dev.darban.core.provider.coinland.Coinland;
import dev.darban.core.provider.meta.Meta;
import dev.darban.core.settings.Values;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Every provider, by the name that settings and stored deliveries use. */
public final class Providers {
    private static final List<Provider> ALL = List.of(new Meta(), new Flux(), new Coinland());

    private Providers() {}

    public static Optional<Provider> named(String name) {
        return ALL.stream().filter(provider -> provider.name().equals(name)).findFirst();
    }

    /** Empty, with the problem noted among the source's settings, if there is no such provider. */
    public static Optional<Provider> configure(String name, Values source) {
        Optional<Provider> provider = named(name);
        if (provider.isEmpty()) {
            source.problem(
                    "PROVIDER",
                    "must be one of " + ALL.stream().map(Provider::name).collect(Collectors.joining(", ")));
        }
        return provider;
    }
}
