package dev.darban.cli.events;

import dev.darban.cli.Failure;
import dev.darban.cli.Target;
import dev.darban.cli.Terminal;
import dev.darban.core.Operator;
import dev.darban.core.concurrent.Parallel;
import dev.darban.core.event.Dispatch;
import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.queue.DeadLetters;
import dev.darban.core.runner.Replay;
import dev.darban.core.search.Filter;
import dev.darban.core.search.Search;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Sends events again now, under the same ids, to the destinations that still lack them.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  darban replay --state dead --dry-run",
            "  darban replay --state dead,pending --source coinland",
            "  darban replay evt_4f0c… --all-destinations"
        })
public final class ReplayCommand implements Callable<Integer> {
    private static final int THREADS = 16;

    @Mixin
    private final Target target = new Target();

    @Mixin
    private final Terminal terminal = new Terminal();

    @Mixin
    private final FilterOptions options = new FilterOptions();

    @Parameters(paramLabel = "ID", description = "Ids, or anything else that `darban events` finds.")
    private List<String> texts = new ArrayList<>();

    @Option(names = "--dry-run", description = "Lists what would be replayed, and changes nothing.")
    private boolean dryRun;

    @Option(names = "--all-destinations", description = "Also sends to the destinations that have the event.")
    private boolean allDestinations;

    @Option(
            names = "--also-to",
            paramLabel = "NAME",
            description = "Also sends to this destination if it has the event.")
    private List<String> alsoTo = new ArrayList<>();

    @Override
    public Integer call() {
        Filter filter = options.filter();
        if (texts.isEmpty() && filter.equals(Filter.NONE)) {
            throw Failure.usage("say what to replay: ids, or a filter such as --state dead");
        }
        Operator operator = target.open().operator();
        List<JobSummary> jobs = select(operator.search(), filter);
        if (dryRun) {
            jobs.forEach(job -> terminal.line(Rows.text(job)));
            terminal.note(jobs.size() + " would be replayed.");
            return 0;
        }
        report(jobs, replay(operator.replay(), jobs));
        DeadLetters deadLetters = operator.deadLetters();
        if (deadLetters.count() > 0) {
            terminal.line("Letters left in the dead-letter queue: " + deadLetters.tidy());
        }
        return 0;
    }

    /** Oldest first. Nothing is replayed if any of the ids is wrong. */
    private List<JobSummary> select(Search search, Filter filter) {
        Stream<JobSummary> found = texts.isEmpty()
                ? search.list(filter, Integer.MAX_VALUE)
                : texts.stream().flatMap(text -> {
                    List<JobSummary> matches = search.find(text, filter);
                    if (matches.isEmpty()) {
                        throw Failure.no("nothing matches " + text + ", so nothing was replayed");
                    }
                    return matches.stream();
                });
        return found.distinct()
                .sorted(Comparator.comparing(JobSummary::createdAt))
                .toList();
    }

    private List<Replay.Result> replay(Replay replay, List<JobSummary> jobs) {
        Predicate<String> again =
                Dispatch.sendsTo(name -> allDestinations || alsoTo.stream().anyMatch(name::equalsIgnoreCase));
        try (ProgressBar bar = terminal.progress("Replaying", jobs.size())) {
            return Parallel.map(jobs, THREADS, job -> {
                Replay.Result result = replay.replay(job.id(), again);
                bar.step();
                return result;
            });
        }
    }

    private void report(List<JobSummary> jobs, List<Replay.Result> results) {
        terminal.line("Replayed " + Collections.frequency(results, Replay.Result.QUEUED) + ".");
        int running = Collections.frequency(results, Replay.Result.RUNNING);
        if (running > 0) {
            terminal.line("Left " + running + " that a worker is sending right now.");
        }
        if (!allDestinations && alsoTo.isEmpty() && jobs.stream().anyMatch(job -> job.state() == JobState.DONE)) {
            terminal.note("What was done goes only to destinations added since; --all-destinations sends it to all.");
        }
    }
}
