package dev.darban.cli.console;

import dev.darban.cli.Target;
import dev.darban.cli.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "console",
        description = "Serves events, orders and replay to your own browser, on loopback.",
        footerHeading = "%nExamples:%n",
        footer = {"  darban console", "  darban console --stack darban --port 8090"})
public final class ConsoleCommand implements Callable<Integer> {
    @Mixin
    private final Target target = new Target();

    @Mixin
    private final Terminal terminal = new Terminal();

    @Option(names = "--port", description = "The port to listen on (default: a free one).")
    private int port;

    @Override
    public Integer call() throws InterruptedException {
        terminal.line(ConsoleServer.serve(target.open(), port));
        terminal.note("Open that address, and keep it to yourself: it is the console's key. Ctrl-C stops it.");
        Thread.currentThread().join();
        return 0;
    }
}
