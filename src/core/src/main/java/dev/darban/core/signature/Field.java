package dev.darban.core.signature;

import dev.darban.core.http.Headers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a value sits in the headers.
 *
 * @param names the header's name, then any others that it goes by
 * @param separator what separates the header's parts; empty if it is one part
 * @param prefix what marks the wanted parts, such as {@code v1=}
 */
public record Field(List<String> names, String separator, String prefix) {

    public static Field header(String... names) {
        return new Field(List.of(names), "", "");
    }

    public Field listedBy(String separator) {
        return new Field(names, separator, prefix);
    }

    public Field after(String prefix) {
        return new Field(names, separator, prefix);
    }

    public String name() {
        return names.get(0);
    }

    public Optional<String> whole(Headers headers) {
        return names.stream().flatMap(name -> headers.get(name).stream()).findFirst();
    }

    List<String> values(Headers headers) {
        return whole(headers).stream()
                .flatMap(header -> separator.isEmpty() ? Stream.of(header) : Stream.of(header.split(separator, -1)))
                .map(String::strip)
                .filter(part -> part.startsWith(prefix))
                .map(part -> part.substring(prefix.length()).strip())
                .toList();
    }

    void add(String value, Map<String, String> headers) {
        headers.merge(name(), prefix + value, (earlier, later) -> earlier + separator + later);
    }
}
