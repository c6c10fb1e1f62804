package dev.darban.e2e.benchmark;

import static dev.darban.e2e.benchmark.Benchmark.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.backlog.DestinationControl;
import dev.darban.core.backlog.WaitingList;
import dev.darban.core.text.Json;
import dev.darban.e2e.harness.Built;
import dev.darban.e2e.harness.Call;
import dev.darban.e2e.harness.Callers;
import dev.darban.e2e.harness.Stack;
import dev.darban.e2e.harness.Waits;
import dev.darban.e2e.harness.Webhook;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Counts what an event uses, from the calls that the functions really make and DynamoDB's rules for units. */
final class Usage {
    private static final List<String> PROJECTED = List.of("source", "type", "correlation", "reason", "sweepAt");

    private Usage() {}

    static void run() {
        try (Stack stack = Stack.local(plan -> plan.workerTimeout = Built.TEMPLATE.timeout("Worker"))) {
            stack.connect(Duration.ofDays(1));
            Callers callers = stack.callers();
            callers.send(Webhook.flux("warm", ""));
            stack.awaitRest();
            row("For each event", "Write units", "Read units", "SQS sends", "Bytes kept");
            count(stack, "A 300-byte Flux alert", 1, () -> callers.send(Webhook.flux("f", Webhook.noise(280))));
            count(
                    stack,
                    "A WhatsApp message alone",
                    1,
                    () -> callers.send(new Webhook("meta", "", Benchmark.batch(1, 450, 1), List.of())));
            count(
                    stack,
                    "A WhatsApp message among 100",
                    100,
                    () -> callers.send(new Webhook("meta", "", Benchmark.batch(100, 30_000, 2), List.of())));
            stack.world.pay("o");
            count(stack, "An order, registered and paid by webhook: two events", 2, () -> {
                callers.register("o");
                callers.send(Webhook.payment("e", "o"));
            });
            DestinationControl destinations = stack.deployment.operator().destinations();
            destinations.pause("app");
            count(stack, "A 300-byte Flux alert among 100 that wait for a paused destination", 100, () -> {
                IntStream.range(0, 100).forEach(n -> callers.send(Webhook.flux("w" + n, Webhook.noise(280))));
                WaitingList list = new WaitingList(stack.storage.table(), "app");
                Waits.eventually(() -> assertThat(list.count()).isEqualTo(100));
                destinations.resume("app");
            });
        }
    }

    private static void count(Stack stack, String name, double events, Runnable traffic) {
        stack.proxy.calls.clear();
        traffic.run();
        stack.awaitRest();
        Map<String, JsonNode> stored = new HashMap<>();
        long writes = 0;
        for (Call call : stack.proxy.calls) {
            if (call.action().equals("PutItem")) {
                writes += writeUnits(
                        stored.getOrDefault(call.key(), Json.object()),
                        call.body().path("Item"));
                stored.put(call.key(), call.body().path("Item"));
            } else if (call.action().equals("DeleteItem")) {
                writes += writeUnits(requireNonNullElse(stored.remove(call.key()), Json.object()), Json.object());
            }
        }
        ToLongFunction<String> calls = action -> stack.proxy.calls.stream()
                .filter(call -> call.action().equals(action))
                .count();
        long reads = stack.proxy.calls.stream()
                .filter(call -> call.action().equals("GetItem"))
                .mapToLong(call -> Math.max(1, (size(stored.getOrDefault(call.key(), Json.object())) + 4095) / 4096))
                .sum();
        // DynamoDB adds 100 bytes to each item and each index entry.
        long kept = stored.values().stream()
                .mapToLong(item -> size(item)
                        + 100
                        + (item.has("lane") ? 300 : 0)
                        + 200L * aliases(item).size())
                .sum();
        // A query of an index costs half a unit for each 4 KB, and these return less.
        double queries = calls.applyAsLong("Query") / 2.0;
        row(
                name,
                writes / events,
                (reads + queries) / events,
                calls.applyAsLong("SendMessage") / events,
                kept / events);
    }

    /** The larger of the old and the new item, and one unit for each index entry that is added, removed or changed. */
    private static long writeUnits(JsonNode before, JsonNode after) {
        long units = (Math.max(size(before), size(after)) + 1023) / 1024
                + aliases(after).size()
                - aliases(before).size();
        if (!before.path("lane").equals(after.path("lane"))
                || (after.has("lane") && !before.path("at").equals(after.path("at")))) {
            return units
                    + Stream.of(before, after).filter(item -> item.has("lane")).count();
        }
        return units
                + (after.has("lane")
                                && PROJECTED.stream()
                                        .anyMatch(name -> !before.path(name).equals(after.path(name)))
                        ? 1
                        : 0);
    }

    private static List<String> aliases(JsonNode item) {
        return Stream.of("alias1", "alias2", "alias3").filter(item::has).toList();
    }

    private static long size(JsonNode attributes) {
        return attributes
                .propertyStream()
                .mapToLong(attribute -> attribute.getKey().length() + valueSize(attribute.getValue()))
                .sum();
    }

    private static long valueSize(JsonNode typed) {
        JsonNode value = typed.elements().next();
        return switch (typed.fieldNames().next()) {
            case "N" -> (value.asText().length() + 1) / 2 + 1;
            case "B" -> Base64.getDecoder().decode(value.asText()).length;
            case "M" -> 3 + value.size() + size(value);
            case "L" ->
                3
                        + value.size()
                        + value.valueStream().mapToLong(Usage::valueSize).sum();
            default -> value.asText().getBytes(UTF_8).length;
        };
    }
}
