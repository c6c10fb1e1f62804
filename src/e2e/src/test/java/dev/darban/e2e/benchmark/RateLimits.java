package dev.darban.e2e.benchmark;

import static dev.darban.e2e.benchmark.Benchmark.row;

import dev.darban.core.concurrent.Parallel;
import dev.darban.e2e.harness.RateLimiter;
import dev.darban.e2e.harness.Stack;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;

/** 500 events to a destination that takes five a second. The cases mostly wait, so they run side by side. */
final class RateLimits {
    private static final int EVENTS = 500;

    private record Case(String name, int retryAfterSeconds, String rate) {}

    private RateLimits() {}

    static void run() {
        row("500 events, five a second", "Requests", "Most in a second", "Seconds");
        List<Case> cases = List.of(
                new Case("429", 0, ""), new Case("429 with Retry-After: 1", 1, ""), new Case("RATE=5/s", 0, "5/s"));
        Parallel.each(cases, cases.size(), RateLimits::run);
    }

    private static void run(Case limits) {
        try (Stack stack = Pipeline.deployed(Map.of("DARBAN_DESTINATIONS_APP_RATE", limits.rate()))) {
            RateLimiter limiter = new RateLimiter(5, Duration.ofSeconds(1));
            stack.world.status = limiter;
            stack.world.retryAfterSeconds = limits.retryAfterSeconds();
            stack.connect(Duration.ofMinutes(1));
            double millis = Pipeline.until(stack, EVENTS, () -> Pipeline.sendAlerts(stack, "alert", EVENTS));
            IntSummaryStatistics calls = limiter.callsInAWindow();
            row(limits.name(), calls.getSum(), calls.getMax(), millis / 1000);
        }
    }
}
