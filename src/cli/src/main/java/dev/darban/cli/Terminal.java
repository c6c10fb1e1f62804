package dev.darban.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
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

    /** Empty where input or output is redirected. The launcher has JDK 22 to 24 answer so too. */
    @SuppressWarnings("SystemConsoleNull")
    static Optional<Console> console() {
        return Optional.ofNullable(System.console());
    }

    /** False once the reader has gone, as `head` does. */
    public boolean isOpen() {
        return !command.commandLine().getOut().checkError();
    }

    /** Drawn only for a person, and not into a script's log. */
    public ProgressBar progress(String task, long steps) {
        ProgressBarBuilder bar = new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(steps)
                .setUpdateIntervalMillis(200)
                .setStyle(ProgressBarStyle.ASCII);
        return (console().isEmpty() ? bar.setConsumer(new DelegatingProgressBarConsumer(line -> {}, 80)) : bar).build();
    }

    /** For work of unknown length: returns what to call for each step, from any thread. */
    public Runnable counter(String steps) {
        AtomicLong count = new AtomicLong();
        return () -> {
            long done = count.incrementAndGet();
            if (done % 10_000 == 0) {
                note(done + " " + steps + "…");
            }
        };
    }

    /** Ends the command unless the answer on standard input is yes. */
    public void confirm(String question) throws IOException {
        note(question + " [y/N]");
        String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        if (answer == null || !answer.strip().matches("(?i)y(es)?")) {
            throw Failure.no("nothing was changed" + (answer == null ? "; in a script, give --yes" : ""));
        }
    }

    public synchronized void lines(String text) {
        text.lines().forEach(this::line);
    }

    /** For people, on standard error, so that scripts read only the results. */
    public void note(String text) {
        command.commandLine().getErr().println(safe(text));
    }
}
