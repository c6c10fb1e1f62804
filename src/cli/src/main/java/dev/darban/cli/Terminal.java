package dev.darban.cli;

import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command's output. Others' text stays text: nothing printed here can move the cursor or reorder a line. */
@Command
public final class Terminal {
    private static final Pattern CONTROL =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\u2028\\u2029\\u202A-\\u202E\\u2066-\\u2069]");

    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    /** Writes control characters as JSON escapes, so JSON stays JSON. */
    public static String safe(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
    }

    public void line(String text) {
        command.commandLine().getOut().println(safe(text));
    }

    public synchronized void lines(String text) {
        text.lines().forEach(this::line);
    }

    /** For people, on standard error, so that scripts read only the results. */
    public void note(String text) {
        command.commandLine().getErr().println(safe(text));
    }
}
