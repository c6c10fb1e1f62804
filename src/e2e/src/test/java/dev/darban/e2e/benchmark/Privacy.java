package dev.darban.e2e.benchmark;

import static dev.darban.e2e.benchmark.Benchmark.millis;
import static dev.darban.e2e.benchmark.Benchmark.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.darban.e2e.harness.Built;
import dev.darban.e2e.harness.Dev;
import dev.darban.e2e.harness.Webhook;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Finding, exporting and erasing one customer's messages among many. The times leave out the JVM's start. */
final class Privacy {
    private static final int MESSAGES = Integer.getInteger("messages", 10_000);
    private static final int IN_A_DELIVERY = 100;
    private static final String CUSTOMER = "989120000001";

    private Privacy() {}

    static void run() {
        try (Dev dev = new Dev(Built.scratch(), Map.of())) {
            for (int first = 0; first < MESSAGES; first += IN_A_DELIVERY) {
                List<String> ids = IntStream.range(first, first + IN_A_DELIVERY)
                        .mapToObj(n -> "wamid." + n)
                        .toList();
                Webhook batch = Webhook.meta(ids, Webhook.noise(200));
                // The customer wrote the first message of each delivery.
                dev.callers.send(new Webhook(
                        batch.source(),
                        batch.id(),
                        batch.body().replaceFirst("989120000000", CUSTOMER),
                        batch.facts()));
            }
            await().atMost(Duration.ofMinutes(10))
                    .pollInterval(Duration.ofSeconds(2))
                    .until(() ->
                            dev.events("--state", "pending", "--limit", "1").isEmpty());
            int own = MESSAGES / IN_A_DELIVERY;
            search(dev, own, "--contact", "09120000001");
            search(dev, own, "--contains", CUSTOMER);
            search(dev, own, "--where", "data.from == '" + CUSTOMER + "'");
            search(dev, MESSAGES, "--full", "--type", "meta.whatsapp.message");
            row(
                    "darban erase --contact, " + own + " events in as many deliveries, ms",
                    millis(() ->
                            dev.run("erase", "--contact", CUSTOMER, "--yes").succeeded()));
        }
    }

    private static void search(Dev dev, int expected, String... options) {
        double took = millis(() -> assertThat(dev.events(options)).hasSize(expected));
        row("darban events " + options[0] + ", events read a second", MESSAGES * 1000 / took);
    }
}
