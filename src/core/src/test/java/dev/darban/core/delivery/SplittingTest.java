package dev.darban.core.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.core.Rig;
import dev.darban.core.concurrent.Timer;
import dev.darban.core.job.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SplittingTest {
    private static final int ITEMS = 400;

    private final Rig rig = new Rig();

    @Test
    void eventsThatRepeatALargeContextDoNotAllRunAtOnce() {
        String messages =
                IntStream.range(0, 40).mapToObj(n -> "{'id':'m" + n + "'}").collect(Collectors.joining(","));
        rig.post(
                "meta",
                "{'object':'whatsapp_business_account','entry':[{'id':'1','changes':[{'field':'messages','value':{"
                        + "'metadata':'" + "x".repeat(60_000) + "','messages':[" + messages + "]}}]}]}");
        AtomicInteger underWay = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        rig.inbox.refuses = event -> {
            most.accumulateAndGet(underWay.incrementAndGet(), Math::max);
            Timer.SYSTEM.sleepUntil(Instant.now().plusMillis(200));
            underWay.decrementAndGet();
            return false;
        };

        assertThat(rig.settle()).hasSize(40);
        assertThat(most).hasValueBetween(2, 17);
    }

    /** Time passes with each event that is queued, so every invocation stops somewhere in the middle. */
    @Test
    void aSplitThatRunsOutOfTimeGoesOnWhereItStopped() {
        List<String> ids = IntStream.range(0, ITEMS).mapToObj(n -> "m" + n).toList();
        String messages =
                ids.stream().map(id -> "{'message':{'mid':'" + id + "'}}").collect(Collectors.joining(","));
        String delivery = rig.post("meta", "{'object':'page','entry':[{'id':'1','messaging':[" + messages + "]}]}")
                .headers()
                .get("X-Correlation-Id");
        rig.inbox.refuses = event -> {
            rig.advance(Duration.ofSeconds(1));
            return false;
        };
        rig.queues.afterSend = () -> rig.advance(Duration.ofSeconds(1));

        Set<Integer> cursors = new TreeSet<>();
        while (rig.step()) {
            cursors.add(rig.job(delivery).progress().task("split").cursor());
        }

        assertThat(cursors)
                .as("where the split stopped")
                .filteredOn(cursor -> cursor > 0)
                .hasSizeGreaterThan(1);
        assertThat(rig.settle())
                .extracting(event -> event.at("/data/message/mid").asText())
                .containsExactlyInAnyOrderElementsOf(ids);
        assertThat(rig.job(delivery).state()).isEqualTo(JobState.DONE);
    }
}
