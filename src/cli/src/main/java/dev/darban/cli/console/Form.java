package dev.darban.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.MultiMap;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a request's query or form says. A field that is blank counts as absent. */
public record Form(SortedMap<String, String> fields) {
    static Form of(MultiMap parameters) {
        SortedMap<String, String> fields = new TreeMap<>();
        parameters.forEach(field -> fields.put(field.getKey(), field.getValue()));
        fields.values().removeIf(String::isBlank);
        return new Form(fields);
    }

    /** Empty if it is absent. */
    public String text(String name) {
        return verbatim(name).strip();
    }

    /** With the spaces around it, which can be part of an order's reference. */
    String verbatim(String name) {
        return fields.getOrDefault(name, "");
    }

    boolean has(String name) {
        return fields.containsKey(name);
    }

    Form only(Collection<String> names) {
        SortedMap<String, String> kept = new TreeMap<>(fields);
        kept.keySet().retainAll(names);
        return new Form(kept);
    }

    Form with(String name, String value) {
        SortedMap<String, String> more = new TreeMap<>(fields);
        more.put(name, value);
        return new Form(more);
    }

    String query() {
        return fields.entrySet().stream()
                .map(field ->
                        URLEncoder.encode(field.getKey(), UTF_8) + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&", "?", ""));
    }
}
