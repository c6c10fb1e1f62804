package dev.darban.core.backlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.core.Rig;
import dev.darban.core.destination.DestinationStates;
import dev.darban.core.job.JobState;
import dev.darban.core.queue.QueueMessage;
import dev.darban.core.queue.ReceivedMessage;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

class DrainFaultsTest {
    private static final String DRAIN = Json.text(QueueMessage.drain("app"));

    private final Rig rig = new Rig();

    @Test
    void aLongDrainGoesOnWithoutTheScheduleWhenItsMessageIsReplaced() {
        rig.destination("app", 204, "RATE", "6/m");
        for (int n = 0; n < ReceivedMessage.MAX_RECEIVES; n++) {
            rig.post("flux", "{'n':" + n + "}");
        }

        rig.settle();

        assertThat(rig.jobs(JobState.DONE)).hasSize(ReceivedMessage.MAX_RECEIVES);
    }

    @ParameterizedTest
    @CsvSource({"holder, true", "other, false"})
    void onlyTheMessageThatHoldsALeaseWaitsForItsEnd(String id, boolean stays) {
        rig.destination("app", 204, "RATE", "1/s");
        Instant end = rig.now().plusSeconds(60);
        DrainLease.update(
                rig.storage.table(), "app", none -> Optional.of(new DrainLease("holder", true, end, none.pace())));
        rig.post("flux", "{}");
        rig.drain();

        List<String> kept = rig.newWorker(2).consume(List.of(new ReceivedMessage(id, "backlog", "", DRAIN, 2)), end);

        assertThat(kept.contains(id)).isEqualTo(stays);
        assertThat(rig.remote.requests("/app")).isEmpty();
    }

    @Test
    void aFaultInOneWaitingListDoesNotRepeatTheSendsToOthers() {
        rig.destination("app", 204);
        rig.putItem(Map.of("pk", AttributeValue.fromS("dst_app"), "v", AttributeValue.fromN("99")));
        rig.post("flux", "{}");
        rig.drain();

        rig.storage.table().delete("dst_app");
        rig.settle();

        assertThat(rig.inbox.events()).hasSize(1);
        assertThat(rig.remote.requests("/app")).hasSize(1);
        assertThat(rig.jobs(JobState.DONE)).hasSize(1);
    }

    @Test
    void aPauseIsSeenThoughItReturnedWhileASlowReadWasOnItsWay() {
        AtomicInteger looks = new AtomicInteger();
        DestinationStates states = new DestinationStates(rig.storage.table(), () -> {
            // The first look at the clock comes before the read, and the second after it.
            if (looks.incrementAndGet() == 2) {
                rig.operator.destinations().pause("app");
            }
            return rig.now();
        });

        assertThat(states.recent("app").isPaused()).isTrue();
    }
}
