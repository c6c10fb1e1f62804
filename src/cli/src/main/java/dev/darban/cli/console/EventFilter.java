package dev.darban.cli.console;

import dev.darban.cli.Deployment;
import dev.darban.cli.Failure;
import dev.darban.cli.events.Selection;
import dev.darban.core.Operator;
import dev.darban.core.search.Filter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine;

/** The list's form, read as the options of {@code darban events}, so that both choose the same events. */
record EventFilter(Deployment deployment, Operator operator) {
    static final String SEARCH = "q";
    static final List<String> FIELDS =
            List.of(SEARCH, "state", "source", "type", "since", "until", "destination", "contact", "contains", "where");

    /** @param notes told of each event that an expression fails on */
    Filter read(Form form, Consumer<String> notes) {
        return selection(form).filter(deployment, operator, () -> {}, notes);
    }

    /** What is wrong with each field, if anything is. */
    Map<String, String> errors(Form form) {
        Map<String, String> errors = new HashMap<>();
        for (String name : FIELDS) {
            try {
                read(form.only(List.of(name)), note -> {});
            } catch (Failure failure) {
                errors.put(name, String.valueOf(failure.getMessage()).replaceFirst("^--" + name, "This"));
            }
        }
        return errors;
    }

    static Selection selection(Form form) {
        List<String> words = new ArrayList<>();
        FIELDS.stream()
                .filter(name -> form.has(name) && !name.equals(SEARCH))
                .forEach(name -> words.add("--" + name + "=" + form.text(name)));
        if (form.has(SEARCH)) {
            words.addAll(List.of("--", form.text(SEARCH)));
        }
        Selection selection = new Selection();
        new CommandLine(selection).setExpandAtFiles(false).parseArgs(words.toArray(String[]::new));
        return selection;
    }
}
