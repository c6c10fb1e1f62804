package dev.darban.cli.console;

import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The listed events over the last hour, or over as much of it as the newest thousand cover. */
public record Chart(Instant from, Instant to, int total, int failing, List<Bar> bars) {
    static final int MOST = 1000;
    private static final int BARS = 60;

    /** Heights are in hundredths of the tallest bar's. */
    public record Bar(int position, int total, int failing, int height, int failingHeight) {}

    static Chart of(List<JobSummary> newestFirst, Instant now) {
        Instant hourAgo = now.minus(Duration.ofHours(1));
        Instant from = newestFirst.size() < MOST
                ? hourAgo
                : Collections.max(List.of(hourAgo, newestFirst.get(MOST - 1).createdAt()));
        long width = Duration.between(from, now).toMillis() / BARS + 1;
        int[] totals = new int[BARS];
        int[] failures = new int[BARS];
        newestFirst.stream().filter(job -> !job.createdAt().isBefore(from)).forEach(job -> {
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
