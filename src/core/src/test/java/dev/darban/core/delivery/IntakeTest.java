package dev.darban.core.delivery;

import static dev.darban.core.Rig.SECRET;
import static dev.darban.core.Rig.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.Logs;
import dev.darban.core.Rig;
import dev.darban.core.concurrent.Parallel;
import dev.darban.core.http.Response;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.exception.SdkException;

class IntakeTest {
    private static final byte[] BODY = bytes("{'event_id':'e1','type':'payout.completed','kind':'payout'}");
    private final Rig rig = new Rig();

    private int status(String source, Map<String, String> headers, byte[] body) {
        return rig.post(source, headers, body).status();
    }

    private int signedAt(String source, long secondsAhead, String secret) {
        return status(source, rig.sign(source, "id", BODY, rig.now().plusSeconds(secondsAhead), secret), BODY);
    }

    @ParameterizedTest
    @CsvSource({"meta,200", "flux,204", "coinland,200"})
    void everyCopyIsAcknowledgedAndOneEventComesOfThem(String source, int accepted) {
        List<Response> answers =
                new ArrayList<>(Parallel.map(Collections.nCopies(8, BODY), 8, body -> rig.post(source, "id", body)));
        rig.drain();
        answers.add(rig.post(source, "id", BODY));

        assertThat(answers).extracting(Response::status).containsOnly(accepted);
        assertThat(rig.drain()).hasSize(1);
        assertThat(answers)
                .extracting(answer -> answer.headers().get("X-Correlation-Id"))
                .containsOnly(rig.inbox.events().get(0).path("correlation_id").asText());
    }

    @ParameterizedTest
    @CsvSource({"meta,401", "flux,401", "coinland,400"})
    void aForgeryIsRefusedAndBecomesNoDelivery(String source, int refused) {
        Map<String, String> good = rig.sign(source, "id", BODY, rig.now(), SECRET);
        Map<String, String> garbled = new HashMap<>(good);
        garbled.replaceAll((name, value) -> value + "z");

        assertThat(List.of(
                        signedAt(source, 0, "guess"),
                        status(source, good, Arrays.copyOf(BODY, BODY.length + 1)),
                        status(source, garbled, BODY),
                        status(source, Map.of(), BODY)))
                .containsOnly(refused);
        assertThat(rig.jobs(JobState.PENDING)).isEmpty();
        assertThat(rig.storage.held().newestFirst())
                .as("those that a secret could mend")
                .hasSize(2);
        assertThat(rig.queues.size()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "flux,-301,401",
        "flux,301,401",
        "flux,-300,204",
        "flux,300,204",
        "coinland,-301,400",
        "coinland,301,400",
        "coinland,-300,200",
        "coinland,300,200"
    })
    void theWindowIsFiveMinutesEachWay(String source, long ahead, int status) {
        assertThat(signedAt(source, ahead, SECRET)).isEqualTo(status);
        assertThat(rig.items()).hasSize(status < 300 ? 1 : 0);
    }

    @Test
    void aCopyIsQueuedWhenTheFirstAttemptStoredItButCouldNotSend() {
        rig.queues.down = true;
        assertThat(rig.post("flux", "id", BODY).status()).isEqualTo(503);
        rig.queues.down = false;
        assertThat(rig.post("flux", "id", BODY).status()).isEqualTo(204);
        assertThat(rig.drain()).hasSize(1);
    }

    @Test
    void twoFluxIdsAreTwoEventsAndOneIdIsOneWhateverItsBytes() {
        rig.post("flux", "a", BODY);
        rig.post("flux", "b", BODY);
        rig.post("flux", "b", bytes("{'other':1}"));
        assertThat(rig.drain())
                .extracting(event -> event.at("/context/delivery_id").asText())
                .containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aRotatedSecretIsFoundBeforeARequestIsRefused() {
        assertThat(signedAt("flux", 0, SECRET)).isEqualTo(204);
        rig.set("SOURCES_FLUX_SECRET", "new,${x}\\", "SOURCES_FLUX_PREVIOUS_SECRET", SECRET);
        rig.advance(Duration.ofSeconds(6));
        assertThat(List.of(signedAt("flux", 0, "new,${x}\\"), signedAt("flux", 0, SECRET)))
                .containsOnly(204);
    }

    @Test
    void whileTheSecretCannotBeReadGoodRequestsPassAndNoneIsRefusedForGood() {
        signedAt("flux", 0, SECRET);
        rig.settingsAreDown = true;
        rig.advance(Duration.ofMinutes(2));
        assertThat(signedAt("flux", 0, SECRET)).isEqualTo(204);
        assertThatThrownBy(() -> signedAt("flux", 0, "perhaps the new one")).isInstanceOf(SdkException.class);
    }

    @Test
    void aFloodOfForgeriesReadsTheSecretOnceInFiveSeconds() {
        for (int request = 0; request < 1000; request++) {
            signedAt("flux", 0, "guess");
            rig.advance(Duration.ofMillis(20));
        }
        assertThat(rig.settingsReads).hasValue(4);
        assertThat(rig.queues.size()).isZero();
    }

    @Test
    void aSourceWithNoSecretIsUnavailableWhileTheOthersWork() {
        rig.set("SOURCES_META_SECRET", "");
        assertThat(signedAt("meta", 0, SECRET)).isEqualTo(503);
        assertThat(signedAt("flux", 0, SECRET)).isEqualTo(204);
    }

    @ParameterizedTest
    @CsvSource({
        "subscribe,a%2Bb%20c,200",
        "subscribe,wrong,403",
        "subscribe,,403",
        "unsubscribe,a%2Bb%20c,403",
        "subscribe,%zz,403"
    })
    void theHandshakeNeedsOnlyItsToken(String mode, String token, int status) {
        rig.set("SOURCES_META_SECRET", "", "SOURCES_META_VERIFY_TOKEN", "a+b c");
        Response answer = rig.receiver
                .intake()
                .get(
                        "meta",
                        Rig.request(
                                "/webhooks/meta?hub.mode=" + mode + "&hub.challenge=%3Cb%3E&hub.verify_token=" + token,
                                Map.of(),
                                new byte[0]));
        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.body()).isEqualTo(status == 200 ? "<b>" : "Forbidden");
        assertThat(answer.headers())
                .containsEntry("X-Content-Type-Options", "nosniff")
                .containsEntry("Content-Type", "text/plain; charset=utf-8");
    }

    @Test
    void fourMebibytesOfNoiseArriveWholeAndOneByteMoreIsRefused() {
        byte[] noise = new byte[3 * 1024 * 1024];
        new Random(1).nextBytes(noise);
        String text = Base64.getEncoder().encodeToString(noise).substring(2);
        assertThat(rig.post("flux", "'" + text + "x'").status()).isEqualTo(413);
        assertThat(rig.post("flux", "'" + text + "'").status()).isEqualTo(204);
        assertThat(rig.drain().get(0).path("data").asText().equals(text)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        flux     | <xml/>        | not JSON at line 1
        meta     | ``            | is empty
        coinland | {'type':'x'}  | no event_id
        meta     | {} {}         | not JSON
        """)
    void anAuthenticBodyThatCannotBeReadIsKeptAndDies(String source, String body, String reason) {
        Response answer = rig.post(source, body);
        assertThat(answer.status()).isLessThan(300);
        assertThat(rig.drain()).isEmpty();
        Job delivery = rig.job(answer.headers().get("X-Correlation-Id"));
        assertThat(delivery.state()).isEqualTo(JobState.DEAD);
        assertThat(delivery.reason()).contains(reason);
        assertThat(rig.storage.jobs().payload(delivery)).isEqualTo(bytes(body));
        assertThat(rig.queues.deadLetters()).hasSize(1);
    }

    @Test
    void everyStepLogsTheCorrelationIdAndNoneLogsABodyOrASecret() {
        rig.inbox.refuses = event -> true;
        rig.set("RETRY_MAX_ATTEMPTS", "2");
        List<JsonNode> lines = Logs.of(() -> {
            rig.post("flux", "{'card':'private-text'}");
            rig.post("flux", "private-text");
            signedAt("flux", 0, "guess");
            rig.settle();
        });
        assertThat(lines)
                .extracting(line -> line.path("step").asText())
                .contains("delivery.accepted", "request.refused", "task.failed", "job.dead");
        assertThat(lines).allMatch(line -> line.has("correlation_id"));
        assertThat(lines.toString()).doesNotContain("private", SECRET).doesNotContainPattern("[0-9a-f]{64}");
    }
}
