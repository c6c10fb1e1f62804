package dev.darban.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.job.JobState;
import dev.darban.core.text.Json;
import dev.darban.e2e.harness.Counts;
import dev.darban.e2e.harness.Fault;
import dev.darban.e2e.harness.Webhook;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Order(2)
@Execution(ExecutionMode.CONCURRENT)
class EveryCallTest {
    @ParameterizedTest
    @EnumSource(names = "DEAD_LETTER", mode = EnumSource.Mode.EXCLUDE)
    void whicheverCallFailsNothingIsLost(Walk walk) {
        try (Trial trial = new Trial(walk)) {
            Trial.Coverage coverage = trial.failEachCall(walk, walk::concerns, Trial.WAYS);
            Counts counts = trial.recover();
            System.out.printf("faults: %s: %s, %d delivered again%n", walk, coverage, counts.deliveredAgain());
            counts.assertNothingIsAmiss();
            assertThat(coverage.calls()).as("calls").isGreaterThanOrEqualTo(walk.fewestCalls);
            assertThat(counts.deliveredAgain()).as("delivered again").isLessThanOrEqualTo(walk.mostRepeats);
            assertThat(trial.acknowledgedButNotQueued).isEmpty();
            assertThat(trial.stack.jobs(JobState.DEAD)).isEmpty();
        }
    }

    @Test
    void whicheverCallFailsWhatIsRefusedEndsDeadWithALetter() {
        try (Trial trial = new Trial(Walk.DEAD_LETTER)) {
            trial.stack.world.status = event -> 500;
            Trial.Coverage coverage = trial.failEachCall(Walk.DEAD_LETTER, Walk.DEAD_LETTER::concerns, Trial.WAYS);
            trial.recover();
            System.out.printf("faults: %s: %s%n", Walk.DEAD_LETTER, coverage);
            assertThat(coverage.calls()).as("calls").isGreaterThanOrEqualTo(Walk.DEAD_LETTER.fewestCalls);
            assertThat(trial.stack.jobs(JobState.DEAD)).hasSameSizeAs(trial.expected);
            assertThat(trial.stack.deadLetters().stream()
                            .map(letter -> Webhook.factOf(
                                    Json.readTrusted(letter.path("payload").asText()))))
                    .hasSameElementsAs(trial.expected);
        }
    }

    @Test
    void aReceiverThatAcknowledgesWithoutStoringIsCaught() {
        try (Trial trial = new Trial(Walk.SMALL_DELIVERY)) {
            // The put stores nothing, and passes for a duplicate.
            trial.stack.proxy.mutation = call -> {
                if (call.kind().equals("receiver PutItem dlv_ pending")) {
                    ((ObjectNode) call.body()).put("ConditionExpression", "attribute_exists(pk) AND stamp = :own");
                }
            };
            trial.send(Webhook.flux("unstored", ""));
            assertThat(trial.recover().lost()).hasSize(1);
        }
    }

    @Test
    void aWorkerThatMarksAnEventBeforeActingIsCaught() {
        try (Trial trial = new Trial(Walk.SMALL_DELIVERY)) {
            trial.stack.proxy.mutation = call -> {
                if (call.kind().equals("worker PutItem evt_ pending")) {
                    ObjectNode item = call.body().withObjectProperty("Item");
                    item.putObject("state").put("S", "done");
                    item.putObject("expires").put("N", "9999999999");
                    item.remove("lane");
                }
            };
            trial.failEachCall(
                    Walk.SMALL_DELIVERY,
                    call -> call.kind().equals("worker PutItem evt_ pending"),
                    List.of(Fault.KILLED));
            assertThat(trial.recover().lost()).hasSize(1);
        }
    }
}
