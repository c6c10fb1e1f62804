package dev.darban.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.job.JobState;
import dev.darban.core.text.Json;
import dev.darban.e2e.harness.Callers;
import dev.darban.e2e.harness.Counts;
import dev.darban.e2e.harness.Stack;
import dev.darban.e2e.harness.Webhook;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** The seed fixes the traffic and where the mishaps fall in it. How the processes interleave is up to the machine. */
class SoakTest {
    private static final int DELIVERIES = Integer.getInteger("soak.deliveries", 1000);
    private static final int WAVE = Math.min(1000, DELIVERIES / 4);
    private final Random random = new Random(Long.getLong("soak.seed", 6));
    private final Set<String> expected = new HashSet<>();
    private final Set<String> recovered = new HashSet<>();
    private final List<Webhook> history = new ArrayList<>();

    @Test
    void underDuplicatesDisorderCrashesAndAForgetfulQueueNothingIsLost() {
        try (Stack stack = Stack.local(plan -> {
            plan.proxied = false;
            plan.instances = 2;
            plan.settings.putAll(Map.of(
                    "DARBAN_RETRY_BASE", "200ms", "DARBAN_RETRY_MAX_ATTEMPTS", "20", "DARBAN_SWEEP_AFTER", "5s"));
        })) {
            Random luck = new Random(random.nextLong());
            stack.world.status = event -> luck.nextInt(50) > 0 ? 204 : luck.nextBoolean() ? 500 : 504;
            stack.connect(Duration.ofSeconds(2));
            for (int sent = 0; sent < DELIVERIES; sent += WAVE) {
                Parallel.each(wave(stack), 6, Runnable::run);
                await().atMost(Duration.ofMinutes(3)).until(() -> backlog(stack) < WAVE / 2);
                noteRecoveries(stack);
            }
            stack.awaitRest();
            noteRecoveries(stack);

            Counts counts = Counts.of(expected, stack.world);
            System.out.printf(
                    "soak: %d deliveries, %d facts: %d lost, %d unexpected, %d delivered again under the same id, %d recovered%n",
                    history.size(),
                    expected.size(),
                    counts.lost().size(),
                    counts.unexpected().size(),
                    counts.deliveredAgain(),
                    recovered.size());
            counts.assertNothingIsAmiss();
            assertThat(recovered).isNotEmpty();
            // One answer in a hundred is lost, and each kill repeats at most the calls that two workers had in flight.
            int kills = DELIVERIES / WAVE;
            assertThat(counts.deliveredAgain()).isBetween(1, expected.size() / 50 + 40 * kills);
            assertThat(stack.jobs(JobState.DEAD)).isEmpty();
        }
    }

    private List<Runnable> wave(Stack stack) {
        Callers callers = stack.callers();
        List<List<Runnable>> groups = new ArrayList<>();
        for (int end = history.size() + WAVE; history.size() < end; ) {
            String marker = "m" + history.size();
            int kind = random.nextInt(20);
            if (kind < 2) {
                stack.world.pay(marker);
                expected.add(Webhook.paid(marker));
                groups.add(List.of(() -> callers.register(marker)));
                groups.add(copies(Webhook.payment(marker + "-again", marker), 1, callers));
            }
            Webhook webhook = kind < 2
                    ? Webhook.payment(marker, marker)
                    : kind < 5 && !history.isEmpty()
                            ? history.get(random.nextInt(history.size()))
                            : kind < 10
                                    ? Webhook.meta(List.of(marker, "m" + (history.size() - random.nextInt(8))), "سلام")
                                    : Webhook.flux(marker, random.nextInt(500) == 0 ? Webhook.noise(700_000) : "سلام");
            groups.add(copies(webhook, Math.min(end - history.size(), random.nextInt(10) == 0 ? 3 : 1), callers));
        }
        groups.add(List.of(stack.functions.worker()::kill));
        groups.add(List.of(stack.functions.receiver()::kill));
        groups.add(List.of(() -> stack.sqs.purgeQueue(request -> request.queueUrl(stack.queueUrl()))));
        Collections.shuffle(groups, random);
        return groups.stream().flatMap(List::stream).toList();
    }

    /** Neighbours in the list are sent at the same moment. */
    private List<Runnable> copies(Webhook webhook, int count, Callers callers) {
        history.addAll(Collections.nCopies(count, webhook));
        if (count > 0) {
            expected.addAll(webhook.facts());
        }
        return Collections.nCopies(count, () -> callers.send(webhook));
    }

    private void noteRecoveries(Stack stack) {
        for (String line = stack.logs.poll(); line != null; line = stack.logs.poll()) {
            if (line.contains("\"job.requeued\"")) {
                recovered.add(Json.readTrusted(line).path("id").asText());
            }
        }
    }

    private static int backlog(Stack stack) {
        QueueAttributeName visible = QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES;
        return Integer.parseInt(stack.sqs
                .getQueueAttributes(
                        request -> request.queueUrl(stack.queueUrl()).attributeNames(visible))
                .attributes()
                .get(visible));
    }
}
