package dev.darban.e2e.benchmark;

import static dev.darban.e2e.benchmark.Benchmark.median;
import static dev.darban.e2e.benchmark.Benchmark.row;
import static org.awaitility.Awaitility.await;

import dev.darban.core.concurrent.Timer;
import dev.darban.e2e.harness.Callers;
import dev.darban.e2e.harness.Stack;
import dev.darban.e2e.harness.Waits;
import dev.darban.e2e.harness.Webhook;
import dev.darban.e2e.harness.World;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** How long a payment takes to reach a healthy destination while something else is wrong. */
final class Isolation {
    private static final Duration TICK = Duration.ofMinutes(1);
    private static final int SECONDS_APART = 2;

    private final Stack stack;
    private final Callers callers;
    private final Map<String, Long> paidByWebhookAt = new HashMap<>();
    private final Map<String, Long> announcedAt = new ConcurrentHashMap<>();

    private Isolation(Stack stack) {
        this.stack = stack;
        callers = stack.callers();
        stack.world.status = event -> {
            if (event.path("type").asText().equals("coinland.order.paid")) {
                announcedAt.putIfAbsent(event.at("/data/reference_id").asText(), System.nanoTime());
            }
            return 204;
        };
        stack.connect(TICK);
        Waits.awaitFirstReconciliation(stack.storage);
    }

    static void hang() {
        try (World crm = new World();
                Stack stack = Pipeline.deployed(Pipeline.crm(crm))) {
            Isolation shop = new Isolation(stack);
            row("Payment to coinland.order.paid, idle, median, ms", shop.idleMillis());
            crm.delayMillis = Duration.ofHours(1).toMillis();
            Instant start = Instant.now();
            for (int second = 0; second < 50; second += SECONDS_APART) {
                Timer.SYSTEM.sleepUntil(start.plusSeconds(second));
                shop.callers.send(Webhook.flux("alert" + second, "سلام"));
                shop.pay("at" + second);
            }
            row("The same in the first 20 s of another destination's hang, slowest, ms", shop.slowestMillis(0, 20));
            row("The same in its next 30 s, slowest, ms", shop.slowestMillis(20, 50));
        }
    }

    static void flood() {
        try (Stack stack = Pipeline.deployed(Map.of())) {
            Isolation shop = new Isolation(stack);
            IntStream.range(0, 3)
                    .forEach(n -> shop.callers.send(
                            new Webhook("meta", "", Benchmark.batch(10_000, 3_000_000, n), List.of())));
            Instant start = Instant.now();
            for (int second = 0; second < 20; second += SECONDS_APART) {
                Timer.SYSTEM.sleepUntil(start.plusSeconds(second));
                shop.pay("at" + second);
            }
            row("Payment to coinland.order.paid after three deliveries of 10,000 items, ms", shop.millis("at0"));
            row("The slowest of those in the next 20 s, ms", shop.slowestMillis(SECONDS_APART, 20));
        }
    }

    private double idleMillis() {
        return median(IntStream.range(0, 9).mapToObj(n -> "idle" + n).mapToDouble(reference -> {
            pay(reference);
            return millis(reference);
        }));
    }

    private void pay(String reference) {
        stack.world.pay(reference);
        callers.register(reference);
        paidByWebhookAt.put(reference, System.nanoTime());
        callers.send(Webhook.payment(reference, reference));
    }

    private double slowestMillis(int fromSecond, int toSecond) {
        return IntStream.iterate(fromSecond, second -> second < toSecond, second -> second + SECONDS_APART)
                .mapToDouble(second -> millis("at" + second))
                .max()
                .orElseThrow();
    }

    private double millis(String reference) {
        long announced =
                await().atMost(Duration.ofMinutes(3)).until(() -> announcedAt.get(reference), Objects::nonNull);
        return (announced - Objects.requireNonNull(paidByWebhookAt.get(reference))) / 1e6;
    }
}
