package dev.darban.cli.events;

import dev.darban.cli.Failure;
import dev.darban.cli.Moments;
import dev.darban.cli.Names;
import dev.darban.core.Operator;
import dev.darban.core.job.JobState;
import dev.darban.core.search.Filter;
import dev.darban.core.text.TypePatterns;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** The options that narrow a list of events. */
public final class FilterOptions {
    @Option(names = "--state", split = ",", paramLabel = "S", description = "pending, done, ignored or dead.")
    private List<String> states = new ArrayList<>();

    @Option(names = "--source", paramLabel = "S", description = "A source's name.")
    private String source = "";

    @Option(names = "--type", paramLabel = "T", description = "A type, or a pattern such as 'coinland.order.*'.")
    private String type = "";

    @Option(names = "--since", paramLabel = "T", description = "An age such as 2h, a UTC day, or a time with its zone.")
    private String since = "";

    @Option(names = "--until", paramLabel = "T", description = "In the same forms as --since.")
    private String until = "";

    @Option(
            names = "--destination",
            paramLabel = "NAME",
            description = "Events routed there. --state is then that of their send to it.")
    private String destination = "";

    Filter filter(Operator operator) {
        Filter filter = parse(states, source, type, since, until);
        return given(destination)
                .map(name -> filter.forDestination(Names.existing(
                        "destination", name, operator.destinations().knownNames())))
                .orElse(filter);
    }

    /** An empty text sets no condition. */
    public static Filter parse(List<String> states, String source, String type, String since, String until) {
        return new Filter(
                states.stream()
                        .flatMap(state -> given(state).stream())
                        .map(FilterOptions::state)
                        .collect(Collectors.toSet()),
                given(source),
                given(type).map(FilterOptions::types),
                given(since).map(text -> Moments.parse("--since", text)),
                given(until).map(text -> Moments.parse("--until", text)),
                Optional.empty());
    }

    private static Optional<String> given(String text) {
        return Optional.of(text.strip()).filter(value -> !value.isEmpty());
    }

    private static JobState state(String text) {
        try {
            return JobState.of(text);
        } catch (IllegalArgumentException e) {
            throw Failure.usage("--state must be pending, done, ignored or dead");
        }
    }

    private static TypePatterns types(String text) {
        try {
            return TypePatterns.parse(text);
        } catch (IllegalArgumentException e) {
            throw Failure.usage("--type " + e.getMessage());
        }
    }
}
