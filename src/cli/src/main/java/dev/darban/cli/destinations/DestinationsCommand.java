package dev.darban.cli.destinations;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.cli.Moments;
import dev.darban.cli.Target;
import dev.darban.cli.Terminal;
import dev.darban.core.backlog.DestinationControl;
import dev.darban.core.destination.Health;
import dev.darban.core.text.Json;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "destinations",
        description = "Lists the destinations, each with its state, what waits for it, and its last error.",
        footerHeading = "%nExamples:%n",
        footer = {"  darban destinations", "  darban destinations --json --stack darban"})
public final class DestinationsCommand implements Callable<Integer> {
    private static final String ROW = "%-14s %-8s %8s  %-20s  %s";

    @Mixin
    private final Target target = new Target();

    @Mixin
    private final Terminal terminal = new Terminal();

    @Option(names = "--json", description = "One object a line.")
    private boolean json;

    @Override
    public Integer call() {
        List<DestinationControl.Overview> all =
                target.open().operator().destinations().overview();
        if (all.isEmpty()) {
            terminal.note("There is no destination.");
        } else if (json) {
            all.forEach(each -> terminal.line(Json.text(json(each))));
        } else {
            terminal.line(ROW.formatted("NAME", "STATE", "WAITING", "OLDEST", "LAST ERROR"));
            all.forEach(each -> terminal.line(text(each)));
        }
        return 0;
    }

    private static String text(DestinationControl.Overview each) {
        Health health = each.state().health();
        String error =
                health.lastError().isEmpty() ? "" : health.lastError() + ", at " + Moments.show(health.lastErrorAt());
        return ROW.formatted(
                        each.state().name(),
                        each.label(),
                        each.waiting(),
                        each.oldest().map(Moments::show).orElse(""),
                        each.isConfigured() ? error : "it is not in the settings")
                .stripTrailing();
    }

    private static JsonNode json(DestinationControl.Overview each) {
        Health health = each.state().health();
        boolean hasError = !health.lastError().isEmpty();
        return Json.object()
                .put("name", each.state().name())
                .put("state", each.label())
                .put("waiting", each.waiting())
                .put("oldest", each.oldest().map(Moments::show).orElse(null))
                .put("last_error", hasError ? health.lastError() : null)
                .put("last_error_at", hasError ? Moments.show(health.lastErrorAt()) : null)
                .put("in_settings", each.isConfigured());
    }
}
