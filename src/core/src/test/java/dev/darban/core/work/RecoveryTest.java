package dev.darban.core.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.darban.core.Rig;
import dev.darban.core.text.Json;
import dev.darban.local.Loopback;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
    private final Rig rig = new Rig("RETRY_MAX_ATTEMPTS", "3");

    private static String noise(int bytes) {
        byte[] noise = new byte[bytes];
        new Random(bytes).nextBytes(noise);
        return "'" + HexFormat.of().formatHex(noise) + "'";
    }

    private String deadEvent(String body) {
        rig.inbox.refuses = event -> true;
        rig.post("flux", body);
        rig.settle();
        rig.inbox.refuses = event -> false;
        return rig.jobs(State.DEAD).get(0).id();
    }

    private void letAYearPass() {
        for (int month = 0; month < 12; month++) {
            rig.advance(Duration.ofDays(31));
            rig.expireItems();
            rig.tick();
        }
    }

    @Test
    void theTableAloneIsEnoughToRecover() {
        rig.inbox.refuses = event -> true;
        rig.post("flux", "1");
        rig.drain();
        rig.post("flux", "2");
        rig.queues.forget();
        rig.inbox.refuses = event -> false;

        rig.tick();
        assertThat(rig.queues.size()).as("nothing is overdue yet").isZero();
        rig.advance(Duration.ofMinutes(3));
        rig.tick();
        assertThat(rig.drain()).extracting(event -> event.path("data").asText()).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aSweepThatRunsOutOfTimeGoesOnWhereItStopped() {
        for (int n = 0; n < 300; n++) {
            rig.post("flux", "{}");
            rig.advance(Duration.ofMillis(1));
        }
        rig.queues.forget();
        rig.advance(Duration.ofMinutes(3));
        rig.tick(Duration.ZERO);
        assertThat(rig.queues.size()).isEqualTo(256);
        rig.tick(Duration.ZERO);
        assertThat(rig.queues.size()).isEqualTo(300);
    }

    @Test
    void aMessageThatComesEarlyDoesNoWork() {
        AtomicInteger attempts = new AtomicInteger();
        rig.inbox.refuses = event -> attempts.incrementAndGet() > 0;
        rig.post("flux", "{}");
        rig.drain();
        rig.backend.queue().send(rig.jobs(State.PENDING).get(0).id());
        rig.drain();
        assertThat(attempts).hasValue(1);
    }

    @Test
    void neitherTheSweeperNorACopyNorAStrayMessageRevivesTheDead() {
        String id = deadEvent("{}");
        rig.backend.queue().send(id);
        rig.post(
                "flux",
                Json.readTrusted(rig.backend.jobs().payload(rig.job(id)))
                        .at("/context/delivery_id")
                        .asText(),
                Rig.bytes("{ }"));
        rig.advance(Duration.ofDays(1));
        rig.tick();
        assertThat(rig.settle()).isEmpty();
        assertThat(rig.job(id).state()).isEqualTo(State.DEAD);
    }

    @Test
    void aDeadLetterMovedBackIsAReplayUnderTheSameId() {
        String id = deadEvent("{}");
        String letter = rig.queues.deadLetters().get(0);
        rig.queues.moveDeadLettersBack();
        rig.queues.add(letter);
        assertThat(rig.settle()).extracting(event -> event.path("id").asText()).containsExactly(id);
    }

    @Test
    void aMessageThatIsNotDarbansIsDeadLetteredWhole() {
        rig.queues.add("{\"v\":2,\"job\":\"evt_1\"}");
        rig.drain();
        assertThat(rig.queues.deadLetters()).containsExactly("{\"v\":2,\"job\":\"evt_1\"}");
    }

    @Test
    void nothingUnfinishedOrDeadExpiresNorAnyPieceOfIt() {
        String body = noise(500_000);
        String dead = deadEvent(body);
        rig.post("flux", body);
        assertThat(rig.items())
                .filteredOn(item -> item.containsKey("expires"))
                .extracting(item -> item.get("state").s())
                .containsExactly("done");
        rig.queues.forget();

        letAYearPass();
        new Replay(rig.backend).replay(dead, task -> false);
        assertThat(rig.drain()).hasSize(2).allMatch(event -> event.path("data").equals(Rig.json(body)));
    }

    @Test
    void aReplayClearsTheExpiry() {
        rig.post("flux", noise(100_000));
        String id = rig.drain().get(0).path("id").asText();
        new Replay(rig.backend).replay(id, task -> true);
        rig.queues.forget();
        letAYearPass();
        assertThat(rig.drain()).hasSize(2).containsOnly(rig.inbox.events().get(0));
    }

    @Test
    void finishedWorkExpiresWithItsPiecesAndWithThoseThatHaveNoHead() {
        byte[] body = Rig.bytes(noise(500_000));
        rig.post("flux", "id", body);
        rig.post("flux", "id", body);
        rig.drain();
        rig.advance(Duration.ofDays(29));
        rig.expireItems();
        assertThat(rig.jobs(State.DONE)).hasSize(1);
        letAYearPass();
        assertThat(rig.items()).extracting(item -> item.get("pk").s()).containsExactly("place_reconcile");
    }

    @Test
    void aWorkerThatLostItsLeaseCannotOverwriteTheOutcome() {
        AtomicBoolean first = new AtomicBoolean(true);
        rig.inbox.refuses = event -> {
            if (!first.getAndSet(false)) {
                return false;
            }
            rig.advance(Duration.ofMinutes(3));
            rig.tick();
            rig.drain();
            return true;
        };
        rig.post("flux", "{}");
        assertThat(rig.settle()).hasSize(1);
        assertThat(rig.jobs(State.DONE)).hasSize(1);
        assertThat(rig.jobs(State.PENDING)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEventWhoseFirstRunDiedIsRecoveredThoughItsMessageIsLostToo(boolean deliveryIsReplayed) {
        AtomicBoolean first = new AtomicBoolean(true);
        AtomicBoolean mayReturn = new AtomicBoolean();
        rig.inbox.refuses = event -> first.getAndSet(false) && hangUntil(mayReturn);
        rig.post("flux", "{}");
        Loopback.daemon("frozen worker", rig::step);
        await().untilFalse(first);

        rig.advance(Duration.ofMinutes(7));
        if (deliveryIsReplayed) {
            new Replay(rig.backend).replay(rig.jobs(State.PENDING).get(0).id(), task -> false);
        }
        rig.step();
        rig.queues.forget();
        rig.tick();
        assertThat(rig.drain()).hasSize(1);
        mayReturn.set(true);
    }

    private static boolean hangUntil(AtomicBoolean released) {
        await().untilTrue(released);
        return true;
    }
}
