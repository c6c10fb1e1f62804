package dev.darban.cli;

import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Prints a script with which bash and zsh complete commands and options.",
        footerHeading = "%nExamples:%n",
        footer = "  source <(darban completion)")
final class CompletionCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec self;

    @Override
    public void run() {
        CommandLine darban = self.root().commandLine();
        darban.getOut().println(AutoComplete.bash(darban.getCommandName(), darban));
    }
}
