package dev.darban.core.subject;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * The names under which one person may stand in a subject's maps. They are stored as the entries of a map that no
 * destination sees, so they merge as any field does, and may arrive before or after the entries that they join.
 */
public final class Synonyms {
    private static final String MAP = "same_as/";

    /** A stated link outranks one that follows from there being only one person. */
    private static final long STATED = 1;

    private static final int MAX_LINKS = 16;

    private Synonyms() {}

    /** @param names all of one person, the most lasting first */
    public static SubjectUpdate link(SubjectUpdate update, List<String> names) {
        SubjectUpdate linked = update;
        for (String name : names.stream().skip(1).toList()) {
            linked = linked.and(MAP + name, names.get(0), STATED);
        }
        return linked;
    }

    /** For a subject that has only one person. If just one such name is lasting, the others stand for it. */
    public static SubjectUpdate sole(SubjectUpdate update, String name, boolean lasting) {
        return update.and(MAP + name, lasting);
    }

    /** The fields without their synonyms, and with each person's winning entry under the most lasting name. */
    static Map<String, Ranked> resolve(Map<String, Ranked> fields) {
        UnaryOperator<String> renaming = renaming(fields);
        Map<String, Ranked> resolved = new TreeMap<>();
        fields.forEach((name, field) -> {
            if (!name.startsWith(MAP)) {
                resolved.merge(renaming.apply(name), field, (one, other) -> other.beats(one) ? other : one);
            }
        });
        return resolved;
    }

    /** Gives a field's name among the resolved fields. */
    static UnaryOperator<String> renaming(Map<String, Ranked> fields) {
        Map<String, String> links = links(fields);
        return field -> {
            int entry = field.indexOf('/') + 1;
            return entry == 0 ? field : field.substring(0, entry) + follow(links, field.substring(entry));
        };
    }

    private static Map<String, String> links(Map<String, Ranked> fields) {
        Map<String, String> links = new HashMap<>();
        List<String> lasting = new ArrayList<>();
        List<String> passing = new ArrayList<>();
        fields.forEach((field, link) -> {
            if (field.startsWith(MAP)) {
                String name = field.substring(MAP.length());
                if (link.value().isBoolean()) {
                    (link.value().asBoolean() ? lasting : passing).add(name);
                } else if (link.value().isTextual()) {
                    links.put(name, link.value().asText());
                }
            }
        });
        if (lasting.size() == 1) {
            passing.forEach(name -> links.put(name, lasting.get(0)));
        }
        return links;
    }

    /** Links that run in a circle end at its least name. */
    private static String follow(Map<String, String> links, String name) {
        List<String> path = new ArrayList<>();
        String next = name;
        while (next != null && !path.contains(next) && path.size() < MAX_LINKS) {
            path.add(next);
            next = links.get(next);
        }
        int circle = path.indexOf(next);
        return circle < 0 ? path.get(path.size() - 1) : Collections.min(path.subList(circle, path.size()));
    }
}
