package dev.darban.core.http;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Request headers, found by name in any letter case. */
public final class Headers {
    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public Headers(Map<String, String> values) {
        this.values.putAll(values);
    }

    public Map<String, String> asMap() {
        return Collections.unmodifiableMap(values);
    }

    public Headers with(String name, String value) {
        Headers more = new Headers(values);
        more.values.put(name, value);
        return more;
    }

    /** Empty when the header is absent or blank. */
    public Optional<String> get(String name) {
        return Optional.ofNullable(values.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }
}
