package dev.darban.cli.console;

import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.search.Filter;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The events that a filter matches, over time.
 *
 * @param isComplete false if older ones may match as well
 */
public record Chart(Instant from, Instant to, boolean isComplete, int total, int failing, List<Bar> bars) {
    static final int MOST = 1000;
    private static final int BARS = 60;

    /** Heights are in hundredths of the tallest bar's. */
    public record Bar(int position, int total, int failing, int height, int failingHeight) {}

    static Chart of(List<JobSummary> newestFirst, boolean isComplete, Filter filter) {
        Instant now = filter.until().orElseGet(Instant::now);
        Instant start = isComplete ? filter.since().orElse(now.minus(Duration.ofHours(1))) : now;
        Instant from = Stream.concat(newestFirst.stream().map(JobSummary::createdAt), Stream.of(start))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        long width = Duration.between(from, now).toMillis() / BARS + 1;
        int[] totals = new int[BARS];
        int[] failures = new int[BARS];
        newestFirst.forEach(job -> {
            int position = (int)
                    Math.min(BARS - 1, Duration.between(from, job.createdAt()).toMillis() / Math.max(1, width));
            totals[position]++;
            failures[position] += job.state() == JobState.DEAD
                            || (job.state() == JobState.PENDING && !job.reason().isEmpty())
                    ? 1
                    : 0;
        });
        int tallest = IntStream.of(totals).max().orElseThrow();
        IntUnaryOperator height = count -> count == 0 ? 0 : Math.max(4, 100 * count / tallest);
        return new Chart(
                from,
                now,
                isComplete,
                IntStream.of(totals).sum(),
                IntStream.of(failures).sum(),
                IntStream.range(0, BARS)
                        .filter(at -> totals[at] > 0)
                        .mapToObj(at -> new Bar(
                                at,
                                totals[at],
                                failures[at],
                                height.applyAsInt(totals[at]),
                                height.applyAsInt(failures[at])))
                        .toList());
    }
}
