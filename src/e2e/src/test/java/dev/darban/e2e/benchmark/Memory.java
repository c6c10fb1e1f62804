package dev.darban.e2e.benchmark;

import static dev.darban.e2e.benchmark.Benchmark.row;
import static org.awaitility.Awaitility.await;

import dev.darban.core.job.JobState;
import dev.darban.core.runner.MemoryBudget;
import dev.darban.e2e.harness.Callers;
import dev.darban.e2e.harness.Stack;
import dev.darban.e2e.harness.Webhook;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A new worker's peak memory over one batch, for the bodies that take the most within Darban's limits. */
final class Memory {
    private static final int LARGE = 3_700_000;
    private static final int SMALL = MemoryBudget.SMALL - 4000;

    /** Batches of very many items take minutes to deliver, and have passed their peak long before. */
    private static final Duration LONGEST_WATCH = Duration.ofSeconds(Long.getLong("memory.seconds", 12));

    private Memory() {}

    static void run() {
        row("One batch", "Peak, MB", "Events delivered meanwhile", "Out of memory");
        watch("Nine of 3.7 MB of prose", 9, n -> meta(Benchmark.batch(100, LARGE, n)));
        watch("Nine of 3.7 MB of dense JSON", 9, n -> flux(n, "[" + "{\"a\":1000},".repeat(LARGE / 11) + "0]"));
        watch("Ten of nested objects, up to the limit on tokens", 10, n -> flux(n, nested(2_470_000)));
        watch("The same in a Meta item without an id", 10, Memory::anonymous);
        watch("Ten of 50,000 items", 10, n -> changedFields(n, 50_000));
        watch("Ten small ones of as many items as fit", 10, n -> changedFields(n, SMALL / 6));
        watch("Ten small ones whose 500 items share a context of nested objects", 10, Memory::sharedContext);
        watch(
                "One without an id among nine small ones of those two kinds",
                10,
                n -> n == 9 ? anonymous(n) : n == 0 ? sharedContext(n) : changedFields(n, SMALL / 6));
    }

    private static void watch(String name, int bodies, IntFunction<Webhook> body) {
        try (Stack stack = Pipeline.stack()) {
            Callers callers = stack.callers();
            IntStream.range(0, bodies).mapToObj(body).forEach(callers::send);
            stack.connect(Pipeline.NO_MORE_TICKS);
            Instant end = Instant.now().plus(LONGEST_WATCH);
            await().forever()
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> Instant.now().isAfter(end)
                            || stack.jobs(JobState.PENDING).isEmpty());
            row(
                    name,
                    Benchmark.peakMegabytes(stack),
                    stack.world.arrivals.size(),
                    stack.logs.stream().anyMatch(line -> line.contains("OutOfMemory")) ? "yes" : "no");
            if (!stack.jobs(JobState.DEAD).isEmpty()) {
                throw new IllegalStateException("a body was past a limit: " + stack.jobs(JobState.DEAD));
            }
        }
    }

    /** An object in an object takes five bytes and three tokens, and more memory than anything else of that size. */
    private static String nested(int bytes) {
        String chain = "{\"\":".repeat(200) + "0" + "}".repeat(200) + ",";
        return "[" + chain.repeat(bytes / chain.length()) + "0]";
    }

    /** Its identity is its sorted text, which takes a second tree. */
    private static Webhook anonymous(int n) {
        return entry(n, "\"changed_fields\":[{\"x\":" + nested(2_470_000) + "}]");
    }

    private static Webhook changedFields(int n, int items) {
        return entry(
                n,
                IntStream.range(0, items)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(",", "\"changed_fields\":[", "]")));
    }

    /** Each of its events repeats the context, and is parsed again to be merged. */
    private static Webhook sharedContext(int n) {
        String messages = IntStream.range(0, 500)
                .mapToObj(item -> "{\"id\":\"" + n + "." + item + "\"}")
                .collect(Collectors.joining(","));
        return entry(
                n,
                "\"changes\":[{\"field\":\"messages\",\"value\":{\"metadata\":" + nested(SMALL - messages.length())
                        + ",\"messages\":[" + messages + "]}}]");
    }

    private static Webhook entry(int n, String fields) {
        return meta("{\"object\":\"whatsapp_business_account\",\"entry\":[{\"id\":\"" + n + "\"," + fields + "}]}");
    }

    private static Webhook meta(String body) {
        return new Webhook("meta", "", body, List.of());
    }

    private static Webhook flux(int n, String body) {
        return new Webhook("flux", "body" + n, body, List.of());
    }
}
