package dev.darban.core.provider;

import dev.darban.core.http.PublicUrl;
import dev.darban.core.settings.Values;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The configured endpoints, by name. */
public record Sources(Map<String, Source> byName) {
    public static final List<String> BUILT_IN = List.of("meta", "flux", "coinland");

    private static final List<String> DEFINING =
            List.of("PROVIDER", "SECRET", "PREVIOUS_SECRET", "VERIFY_TOKEN", "API_KEY", "API_URL");

    public static Sources read(Values sources, PublicUrl publicUrl) {
        Set<String> names = sources.names();
        names.removeIf(name -> DEFINING.stream()
                .allMatch(setting -> sources.under(name).verbatim(setting).isEmpty()));
        names.addAll(BUILT_IN);
        Map<String, Source> all = new TreeMap<>();
        names.forEach(
                name -> Source.read(name, sources.under(name), publicUrl).ifPresent(source -> all.put(name, source)));
        return new Sources(all);
    }

    public Optional<Source> named(String name) {
        return Optional.ofNullable(byName.get(name.toLowerCase(Locale.ROOT)));
    }

    public Set<String> names() {
        return byName.keySet();
    }

    public Collection<Source> all() {
        return byName.values();
    }
}
