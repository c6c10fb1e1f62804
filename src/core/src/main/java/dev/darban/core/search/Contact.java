package dev.darban.core.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One person's events, by a key, an id or a phone number. Meta names a person by number in one event and by user id in
 * another, so the other keys that the matching events show are searched for too.
 */
public final class Contact implements ContentTest {
    private static final Pattern PHONE = Pattern.compile("(\\+|00|0)?([1-9]\\d{6,14})");

    private final Pattern wanted;
    private final String distinctive;
    private final Set<String> matched = ConcurrentHashMap.newKeySet();
    private final Set<String> linkedKeys = ConcurrentHashMap.newKeySet();

    /** A number that starts with one 0 is taken as national, and matches under any country's code. */
    public Contact(String typed) {
        Matcher phone = PHONE.matcher(Contains.fold(typed).replaceAll("\\(0\\)|[ ()./\\p{Pd}]", ""));
        boolean isPhone = phone.matches();
        distinctive = isPhone ? phone.group(2) : typed.strip().replaceFirst(".*:", "");
        if (distinctive.isEmpty()) {
            throw new IllegalArgumentException("needs a contact's key or a phone number");
        }
        wanted = Pattern.compile(
                isPhone ? ("0".equals(phone.group(1)) ? "\\d{1,3}" : "") + distinctive : Pattern.quote(typed.strip()));
    }

    /** The keys or ids that fitted what was typed. More than one means that a national number was ambiguous. */
    public Set<String> matched() {
        return new TreeSet<>(matched);
    }

    /** Every key of the contact that the matching events have shown. */
    public Set<String> keys() {
        return new TreeSet<>(linkedKeys);
    }

    @Override
    public boolean matches(JsonNode event) {
        Optional<String> name = fitting(event);
        name.ifPresent(found -> {
            matched.add(found);
            keysOf(event).forEach(linkedKeys::add);
        });
        return name.isPresent();
    }

    @Override
    public boolean matchesRaw(String body) {
        return body.contains(distinctive);
    }

    /** One step only: a number can pass to another person, and a chain of such links would join strangers. */
    @Override
    public Optional<ContentTest> followUp() {
        Set<String> others = linkedKeys.stream()
                .filter(key -> !matched.contains(key) && !matched.contains(key.replaceFirst(".*:", "")))
                .collect(Collectors.toSet());
        return others.isEmpty()
                ? Optional.empty()
                : Optional.of(event -> fitting(event).isEmpty() && keysOf(event).anyMatch(others::contains));
    }

    private Optional<String> fitting(JsonNode event) {
        return Stream.concat(
                        keysOf(event),
                        event.at("/context/contact/ids").valueStream().map(JsonNode::asText))
                .filter(wanted.asMatchPredicate())
                .findFirst();
    }

    private static Stream<String> keysOf(JsonNode event) {
        return event.at("/context/contact/keys").valueStream().map(JsonNode::asText);
    }
}
