package dev.darban.cli;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "help",
        description = "Shows a command's options and examples.",
        footerHeading = "%nExamples:%n",
        footer = "  darban help events")
final class HelpCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec self;

    @Parameters(arity = "0..1", paramLabel = "COMMAND", description = "Without one, all are listed.")
    private String name = "";

    @Override
    public void run() {
        Map<String, CommandLine> commands = self.root().subcommands();
        CommandLine command = name.isEmpty()
                ? self.root().commandLine()
                : requireNonNull(commands.get(Names.existing("command", name, commands.keySet())));
        command.usage(command.getOut());
    }
}
