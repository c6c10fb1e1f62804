package dev.darban.core.settings;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Raw settings under one prefix. Remembers what was read and what was wrong, so that one error can name it all. */
public final class Values {
    private final String prefix;
    private final Map<String, String> all;
    private final Set<String> read;
    private final List<String> problems;

    public Values(Map<String, String> all) {
        this("DARBAN_", all, new HashSet<>(), new ArrayList<>());
    }

    private Values(String prefix, Map<String, String> all, Set<String> read, List<String> problems) {
        this.prefix = prefix;
        this.all = all;
        this.read = read;
        this.problems = problems;
    }

    /** Settings that Darban keeps itself, under their bare names. */
    public static Values unprefixed(Map<String, String> all) {
        return new Values("", all, new HashSet<>(), new ArrayList<>());
    }

    public Values under(String segment) {
        return new Values(prefix + segment.toUpperCase(Locale.ROOT) + "_", all, read, problems);
    }

    /** The lower-cased {@code <NAME>}s that follow this prefix. */
    public Set<String> names() {
        Pattern named = Pattern.compile(prefix + "([A-Z0-9]+)_.+");
        return present()
                .map(named::matcher)
                .filter(Matcher::matches)
                .map(match -> match.group(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The value exactly as it was set. An empty one counts as unset. */
    public Optional<String> verbatim(String name) {
        read.add(prefix + name);
        return Optional.ofNullable(all.get(prefix + name)).filter(value -> !value.isEmpty());
    }

    public Optional<String> text(String name) {
        return verbatim(name).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** Empty, with the problem noted, if the parser throws {@link IllegalArgumentException}. */
    public <T> Optional<T> parsed(String name, Function<String, T> parser) {
        return checked(name, text(name), parser);
    }

    /** The choice that the value names, in any letter case. */
    public <T> Optional<T> oneOf(String name, Map<String, T> choices) {
        return parsed(
                name,
                text -> Optional.ofNullable(choices.get(text.toLowerCase(Locale.ROOT)))
                        .orElseThrow(() -> new IllegalArgumentException(
                                "must be one of: " + String.join(" ", new TreeSet<>(choices.keySet())))));
    }

    public Optional<Boolean> flag(String name) {
        return oneOf(name, Map.of("true", true, "false", false));
    }

    public String required(String name, String purpose) {
        return text(name).orElseGet(() -> {
            problem(name, "is not set: " + purpose);
            return "";
        });
    }

    /** The current secret, then the previous one, each vetted by {@code check}. */
    public List<Secret> secrets(String name, Consumer<Secret> check) {
        return Stream.of(name, "PREVIOUS_" + name)
                .flatMap(each -> checked(each, verbatim(each), text -> {
                            Secret secret = new Secret(text);
                            check.accept(secret);
                            return secret;
                        })
                        .stream())
                .toList();
    }

    public void problem(String name, String problem) {
        problems.add(prefix + name + " " + problem);
    }

    /** Whether this is {@code darban dev}, which allows plain http and has no default API host. */
    public boolean isLocal() {
        return new Values("DARBAN_", all, read, problems)
                .text("LOCAL")
                .filter("true"::equals)
                .isPresent();
    }

    public void throwProblems() {
        if (!problems.isEmpty()) {
            throw new InvalidSettingsException(problems);
        }
    }

    /** Every name that was looked for, whether or not it is set. */
    public Set<String> asked() {
        return new TreeSet<>(read);
    }

    public List<String> unread() {
        return present().filter(name -> !read.contains(name)).sorted().toList();
    }

    private Stream<String> present() {
        return all.entrySet().stream()
                .filter(entry -> !entry.getValue().isEmpty())
                .map(Map.Entry::getKey)
                .filter(name -> name.regionMatches(true, 0, prefix, 0, prefix.length()));
    }

    private <T> Optional<T> checked(String name, Optional<String> value, Function<String, T> parser) {
        try {
            return value.map(parser);
        } catch (IllegalArgumentException e) {
            problem(name, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }
}
