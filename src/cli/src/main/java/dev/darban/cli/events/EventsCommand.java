package dev.darban.cli.events;

import static java.util.Objects.requireNonNullElse;

import dev.darban.cli.Deployment;
import dev.darban.cli.Failure;
import dev.darban.cli.Target;
import dev.darban.cli.Terminal;
import dev.darban.core.Operator;
import dev.darban.core.concurrent.Parallel;
import dev.darban.core.search.Filter;
import dev.darban.core.search.Search;
import dev.darban.core.text.Json;
import java.util.Iterator;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "events",
        description = "Lists events, newest first, with the deliveries that have not become events.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  darban events --state dead",
            "  darban events order-10492",
            "  darban events --type 'meta.*' --since 2h --json --stack darban"
        })
public final class EventsCommand implements Callable<Integer> {
    private static final int SCREENFUL = 50;

    @Mixin
    private final Target target = new Target();

    @Mixin
    private final Terminal terminal = new Terminal();

    @Mixin
    private final FilterOptions options = new FilterOptions();

    @Parameters(
            arity = "0..1",
            paramLabel = "ID",
            description = "An event's id, a correlation id, a provider's own id or an order's reference.")
    private @Nullable String text;

    @Option(names = "--json", description = "One object a line.")
    private boolean json;

    @Option(names = "--full", description = "With --json, adds each whole event and its attempts: the export.")
    private boolean full;

    @Option(names = "--limit", paramLabel = "N", description = "At most this many (default: 50, or all with --json).")
    private @Nullable Integer limit;

    @Override
    public Integer call() {
        int most = requireNonNullElse(limit, json ? Integer.MAX_VALUE : SCREENFUL);
        if (most < 1) {
            throw Failure.usage("--limit must be at least 1");
        }
        if (full && !json) {
            throw Failure.usage("--full goes with --json");
        }
        Deployment deployment = target.open();
        Operator operator = deployment.operator();
        Iterator<String> lines = lines(operator.search(), options.filter(deployment, operator, terminal), most)
                .iterator();
        if (!lines.hasNext()) {
            terminal.note("Nothing matches.");
            return text == null ? 0 : Failure.NO;
        }
        for (int shown = 0; shown < most && lines.hasNext() && terminal.isOpen(); shown++) {
            terminal.line(lines.next());
        }
        if (limit == null && !json && lines.hasNext()) {
            terminal.note("There are more; narrow the list, or give --limit.");
        }
        return 0;
    }

    private Stream<String> lines(Search search, Filter filter, int most) {
        if (!full) {
            return (text == null ? search.list(filter, most) : search.find(text, filter).stream())
                    .map(job -> json ? Json.text(Rows.json(job)) : Rows.text(job));
        }
        Runnable step = terminal.counter("events exported");
        return Parallel.mapAhead(
                text == null ? search.read(filter) : search.findJobs(text, filter).stream(), 8, job -> {
                    step.run();
                    return Json.text(Rows.full(job, search.event(job)));
                });
    }
}
