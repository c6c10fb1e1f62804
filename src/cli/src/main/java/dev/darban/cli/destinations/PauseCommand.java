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
        name = "pause",
        description = "Holds a destination's events. Once it returns, no new call starts.",
        footerHeading = "%nExamples:%n",
        footer = "  darban pause app --stack darban")
public final class PauseCommand implements Callable<Integer> {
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
        destinations.pause(name);
        terminal.line("Paused " + name + ". Its events wait, and none dies, until: darban resume " + name);
        return 0;
    }
}
