package dev.darban.cli.destinations;

import dev.darban.cli.Names;
import dev.darban.cli.Target;
import dev.darban.cli.Terminal;
import dev.darban.core.backlog.DestinationControl;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "resume",
        description = "Sends a paused destination its events again, oldest first. A failing one is tried at once.",
        footerHeading = "%nExamples:%n",
        footer = "  darban resume app --stack darban")
public final class ResumeCommand implements Callable<Integer> {
    @Mixin
    private final Target target = new Target();

    @Mixin
    private final Terminal terminal = new Terminal();

    @Parameters(paramLabel = "NAME", description = "A name that `darban destinations` lists.")
    private String typed = "";

    @Override
    public Integer call() {
        DestinationControl destinations = target.open().operatorForChanges().destinations();
        String name = Names.existing("destination", typed, destinations.knownNames());
        destinations.resume(name);
        terminal.line("Resumed " + name + ". `darban destinations` shows how many still wait.");
        return 0;
    }
}
