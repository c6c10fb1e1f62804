package dev.darban.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.e2e.harness.Callers;
import dev.darban.e2e.harness.Counts;
import dev.darban.e2e.harness.Fault;
import dev.darban.e2e.harness.Stack;
import dev.darban.e2e.harness.Webhook;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class OutageTest {
    /** The receiver is stopped after five seconds, which the gateway would report as a 500. */
    @Test
    void withTheTableOrTheQueueDownOrHangingTheAnswerIs503WithinFiveSeconds() {
        try (Stack stack = Stack.local(plan -> plan.receiverTimeout = Duration.ofSeconds(5))) {
            Callers callers = stack.callers();
            callers.send(Webhook.flux("warm", Webhook.noise(700_000)));
            for (String action : List.of("PutItem", "SendMessage")) {
                for (Fault fault : List.of(Fault.REPLY_LOST, Fault.HANGS)) {
                    stack.proxy.faults = call -> call.action().equals(action) ? fault : Fault.NONE;
                    assertThat(callers.sendOnce(Webhook.flux(
                                            action + fault, fault == Fault.HANGS ? Webhook.noise(700_000) : ""))
                                    .statusCode())
                            .as("%s %s", action, fault)
                            .isEqualTo(503);
                }
            }
        }
    }

    @Test
    void anEventThatKillsTheWorkerEveryTimeDiesAloneAndStaysDead() {
        try (Stack stack = Stack.local(plan -> {
            plan.settings.put("DARBAN_RETRY_MAX_ATTEMPTS", "2");
            plan.workerTimeout = Duration.ofSeconds(5);
        })) {
            AtomicInteger kills = new AtomicInteger();
            stack.proxy.faults = call ->
                    call.body().at("/data/id").asText().equals("poison") && kills.incrementAndGet() > 0
                            ? Fault.KILLED
                            : Fault.NONE;
            List<Webhook> webhooks = List.of(
                    Webhook.meta(List.of("a", "poison", "b"), ""), Webhook.flux("c", ""), Webhook.flux("d", ""));
            webhooks.forEach(stack.callers()::send);
            stack.connect(Duration.ofSeconds(1));
            stack.awaitRest();

            Counts.of(
                            webhooks.stream()
                                    .flatMap(webhook -> webhook.facts().stream())
                                    .collect(Collectors.toSet()),
                            stack.world)
                    .assertNothingIsAmiss();
            assertThat(stack.jobs(JobState.DEAD))
                    .extracting(JobSummary::reason)
                    .containsExactly("to:app: the worker stopped before recording an outcome");
            assertThat(stack.deadLetters())
                    .singleElement()
                    .matches(letter -> letter.path("payload").asText().contains("poison"));
            int killsUntilDeath = kills.get();
            stack.awaitRest();
            assertThat(kills).hasValue(killsUntilDeath);
        }
    }
}
