package dev.darban.core.subject;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The state merged from every event about one thing. */
public record Subject(long version, Map<String, Ranked> fields) {
    private static final int MAX_MAP_ENTRIES = 256;

    public static final Subject UNKNOWN = new Subject(0, Map.of());

    /**
     * This same subject if the update changes nothing. A version is never below the time in milliseconds, so it goes on
     * growing after the subject has expired and been made anew.
     */
    public Subject merge(SubjectUpdate update, Instant now) {
        Map<String, Ranked> merged = new TreeMap<>(fields);
        update.fields()
                .forEach((name, next) -> merged.merge(name, next, (kept, unused) -> next.beats(kept) ? next : kept));
        return merged.equals(fields) ? this : new Subject(Math.max(version + 1, now.toEpochMilli()), merged);
    }

    public boolean supersedes(SubjectUpdate update) {
        Ranked kept = Synonyms.resolve(fields).get(Synonyms.renaming(fields).apply(update.principal()));
        Ranked offered = update.fields().get(update.principal());
        return kept != null && offered != null && kept.beats(offered);
    }

    /** What destinations see: the winning values, without the cleared ones. */
    public ObjectNode state() {
        return state(fields.keySet());
    }

    /**
     * The state for one event. Of a very large map it has only the event's own entries, and names the map under {@code
     * partial}, because each of a thousand receipts would otherwise carry all the others.
     */
    public ObjectNode state(Set<String> own) {
        Map<String, Ranked> resolved = Synonyms.resolve(fields);
        Set<String> shown = own.stream().map(Synonyms.renaming(fields)).collect(Collectors.toSet());
        Map<String, Long> sizes = resolved.keySet().stream()
                .collect(Collectors.groupingBy(name -> name.split("/", 2)[0], TreeMap::new, Collectors.counting()));
        sizes.values().removeIf(size -> size <= MAX_MAP_ENTRIES);
        ObjectNode state = Json.object();
        resolved.forEach((name, field) -> {
            String[] path = name.split("/", 2);
            ObjectNode holder = path.length == 2 ? state.withObjectProperty(path[0]) : state;
            if (!field.value().isNull() && (shown.contains(name) || !sizes.containsKey(path[0]))) {
                holder.set(path[path.length - 1], field.value());
            }
        });
        sizes.keySet().forEach(name -> state.withArrayProperty("partial").add(name));
        return state;
    }
}
