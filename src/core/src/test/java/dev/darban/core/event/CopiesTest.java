package dev.darban.core.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.core.Logs;
import dev.darban.core.Rig;
import dev.darban.core.job.Attempt;
import dev.darban.core.job.JobState;
import dev.darban.core.provider.Fact;
import dev.darban.core.text.Ids;
import dev.darban.core.text.Json;
import org.junit.jupiter.api.Test;

class CopiesTest {
    private final Rig rig = new Rig();
    private final Events events = new Events(rig.storage.jobs(), rig.storage.queue(), rig::now);

    private Fact create(String data) {
        Fact fact = Fact.withId("shared", "flux.event", Rig.json(data), Json.object())
                .distinctBy(whole -> whole.path("order"));
        events.create(fact, new Events.Origin("flux", "dlv_" + Ids.random(), rig.now()), events::enqueue);
        return fact;
    }

    @Test
    void underAnIdThatIsNotPromisedOtherContentIsAnotherEventAndARetryIsNot() {
        Fact first = create("{'order':{'a':1,'b':2},'try':1}");
        Fact second = create("{'order':2,'try':1}");
        create("{'order':{'b':2,'a':1},'try':2}");
        create("{'order':2,'try':2}");
        assertThat(rig.drain())
                .extracting(event -> event.path("id").asText())
                .containsExactlyInAnyOrder(first.eventId("flux"), Events.idOf(second, "flux", rig.storage.jobs()))
                .doesNotHaveDuplicates();
    }

    @Test
    void underAPromisedIdOtherContentIsCountedAndListed() {
        rig.post("flux", "id", Rig.bytes("{'a':1,'b':2}"));
        String id = rig.drain().get(0).path("id").asText();
        rig.post("flux", "id", Rig.bytes("{'b':2, 'a':1}"));
        String copy = rig.post("flux", "id", Rig.bytes("{'a':3}")).headers().get("X-Correlation-Id");
        assertThat(Logs.of(rig::drain))
                .filteredOn(line -> line.has("DroppedCopies"))
                .hasSize(1);
        assertThat(rig.inbox.events()).hasSize(1);
        assertThat(rig.job(id).state()).isEqualTo(JobState.DONE);
        assertThat(rig.job(id).progress().history())
                .filteredOn(line -> line.task().equals(Events.COPY))
                .extracting(Attempt::detail)
                .containsExactly(copy);
    }
}
