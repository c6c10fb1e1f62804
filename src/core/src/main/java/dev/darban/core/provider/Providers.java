package dev.darban.core.provider;

import dev.darban.core.provider.coinland.Coinland;
import dev.darban.core.provider.meta.Meta;
import dev.darban.core.settings.Values;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every provider, by the name that settings and stored deliveries use. */
public final class Providers {
    private static final Map<String, Provider> ALL = Stream.of(
                    new Meta(),
                    new Flux(),
                    new Coinland(),
                    new GitHub(),
                    new Stripe(),
                    new Standard(),
                    new Shopify(),
                    new Slack(),
                    Hmac.UNDESCRIBED)
            .collect(Collectors.toUnmodifiableMap(Provider::name, provider -> provider));

    private Providers() {}

    public static Optional<Provider> named(String name) {
        return Optional.ofNullable(ALL.get(name));
    }

    /** Empty, with the problem noted among the source's settings, if there is no such provider. */
    public static Optional<Provider> configure(String name, Values source) {
        if (!ALL.containsKey(name)) {
            source.problem("PROVIDER", "must be one of " + String.join(", ", new TreeSet<>(ALL.keySet())));
        }
        return name.equals(Hmac.NAME) ? Optional.of(Hmac.describedBy(source)) : named(name);
    }
}
