package dev.darban.core.signature;

import dev.darban.core.text.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a value sits in a request.
 *
 * @param place as {@link Message} writes it
 * @param separator what separates the place's parts; empty if it is one part
 * @param prefix what marks the wanted parts, such as {@code v1=}
 */
public record Field(String place, String separator, String prefix) {
    /** @param names the header's name, then any others that it goes by */
    public static Field header(String... names) {
        return at(Message.HEADER + String.join(",", names));
    }

    static Field at(String place) {
        return new Field(place, "", "");
    }

    public Field listedBy(String separator) {
        return new Field(place, separator, prefix);
    }

    public Field after(String prefix) {
        return new Field(place, separator, prefix);
    }

    public String name() {
        return Message.nameOf(place);
    }

    public boolean isHeader() {
        return place.startsWith(Message.HEADER);
    }

    boolean isInBody() {
        return place.startsWith("/");
    }

    Optional<String> whole(Message message) {
        return message.value(place);
    }

    List<String> values(Message message) {
        return whole(message).stream()
                .flatMap(text -> separator.isEmpty() ? Stream.of(text) : Stream.of(text.split(separator, -1)))
                .map(String::strip)
                .filter(part -> part.startsWith(prefix))
                .map(part -> part.substring(prefix.length()).strip())
                .toList();
    }

    Message add(String value, Message message) {
        String earlier = whole(message)
                .filter(text -> !separator.isEmpty() && isHeader())
                .map(text -> text + separator)
                .orElse("");
        return message.with(place, Json.tree(earlier + written(value)));
    }

    /** An authentication scheme's name, such as {@code Basic}, is followed by a space. */
    String written(String value) {
        boolean isSchemeName = name().equalsIgnoreCase("Authorization") && prefix.matches("[A-Za-z]+");
        return prefix + (isSchemeName ? " " : "") + value;
    }
}
