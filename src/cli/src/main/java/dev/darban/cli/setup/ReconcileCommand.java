package dev.darban.cli.setup;

import dev.darban.cli.Failure;
import dev.darban.cli.Moments;
import dev.darban.cli.Target;
import dev.darban.cli.Terminal;
import dev.darban.core.order.ReconciliationProgress;
import dev.darban.core.table.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "reconcile",
        description = "Checks the unpaid orders of the last 30 days with Coinland now. The worker does the asking.",
        footerHeading = "%nExamples:%n",
        footer = {"  darban reconcile", "  darban reconcile --stack darban --no-wait"})
public final class ReconcileCommand implements Callable<Integer> {
    /** Three ticks of the schedule. */
    private static final Duration MAX_SILENCE = Duration.ofMinutes(3);

    @Mixin
    private final Target target = new Target();

    @Mixin
    private final Terminal terminal = new Terminal();

    @Option(names = "--no-wait", description = "Returns at once.")
    private boolean noWait;

    @Override
    public Integer call() throws InterruptedException {
        Table table = target.open().operatorForChanges().table();
        ReconciliationProgress.restart(table, Instant.now());
        terminal.note("The worker starts on its next tick, within a minute.");
        if (noWait) {
            return 0;
        }
        ReconciliationProgress progress = finished(table);
        terminal.line("Unpaid orders checked: " + progress.checked());
        if (progress.handedOver() > 0) {
            terminal.line("Left to checks of their own: " + progress.handedOver()
                    + ". See: darban events --type coinland.check");
        }
        return 0;
    }

    private ReconciliationProgress finished(Table table) throws InterruptedException {
        ReconciliationProgress seen = ReconciliationProgress.latest(table).orElseThrow();
        Instant lastMoved = Instant.now();
        while (seen.running()) {
            Thread.sleep(250);
            ReconciliationProgress latest = ReconciliationProgress.latest(table).orElseThrow();
            if (latest.running() && !latest.equals(seen)) {
                lastMoved = Instant.now();
                terminal.note(latest.checked() + " checked"
                        + (latest.pausedUntil().isAfter(lastMoved)
                                ? "; Coinland's API is busy, so it goes on at " + Moments.show(latest.pausedUntil())
                                : ""));
            } else if (Instant.now()
                    .minus(MAX_SILENCE)
                    .isAfter(Collections.max(List.of(lastMoved, latest.pausedUntil())))) {
                throw Failure.no("the worker has not started on it; check its schedule and its log");
            }
            seen = latest;
        }
        return seen;
    }
}
