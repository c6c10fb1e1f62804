package dev.darban.core.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.core.Rig;
import dev.darban.core.job.JobState;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SplittingTest {
    private static final int ITEMS = 400;

    private final Rig rig = new Rig();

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
