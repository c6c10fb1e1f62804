package dev.darban.core.destination;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.tomakehurst.wiremock.http.Fault;
import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import com.standardwebhooks.Webhook;
import dev.darban.core.Rig;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobState;
import dev.darban.core.job.JobSummary;
import dev.darban.core.signature.KeyFormat;
import dev.darban.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DestinationsTest {
    private static final String QUEUE = "http://127.0.0.1/0/out";
    private final Rig rig = new Rig();

    @BeforeEach
    void addUrl() {
        rig.set("DESTINATIONS_APP_URL", rig.remote.url("/app"), "DESTINATIONS_APP_SECRET", Rig.SECRET);
    }

    @Test
    void aUrlGetsTextAndNumbersUnchangedUnderBothSecrets() throws Exception {
        String previous = KeyFormat.generate().reveal();
        rig.set("DESTINATIONS_APP_PREVIOUS_SECRET", previous);
        rig.remote.answer("/app", ok());
        rig.post("flux", "{'t':'سلام\u200c 📦 \\u00e4\\/','n':[12345678901234567890123,1.10,1e5,-0]}");
        rig.drain();

        LoggedRequest request = rig.remote.requests("/app").get(0);
        String body = new String(request.getBody(), UTF_8);
        JsonNode event = Json.readTrusted(body);
        assertThat(event.at("/data/t").asText()).isEqualTo("سلام\u200c 📦 ä/");
        assertThat(body).contains("[12345678901234567890123,1.10,1e5,-0]");
        assertThat(request.getHeader("webhook-id")).isEqualTo(event.path("id").asText());
        for (String secret : List.of(Rig.SECRET, previous)) {
            assertThat(request.getHeader("webhook-signature").split(" ", -1))
                    .contains(new Webhook(secret)
                            .sign(event.path("id").asText(), rig.now().getEpochSecond(), body));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 400, 410, 500})
    void anyOtherAnswerIsRetriedForAboutADayAndThenDies(int status) {
        rig.remote.answer(
                "/app", status(status).withHeader("Location", "/elsewhere").withBody("why".repeat(100_000)));
        Instant start = rig.now();
        rig.post("flux", "{'n':1}");
        String id = rig.settle().get(0).path("id").asText();

        assertThat(rig.remote.requests("/"))
                .hasSize(20)
                .extracting(request -> request.getHeader("webhook-id"))
                .containsOnly(id);
        assertThat(rig.inbox.events()).as("the destination that works").hasSize(1);
        assertThat(Duration.between(start, rig.now())).isBetween(Duration.ofHours(17), Duration.ofHours(34));
        assertThat(rig.job(id))
                .extracting(Job::state, Job::reason)
                .containsExactly(JobState.DEAD, "app: HTTP " + status);
        assertThat(rig.job(id).progress().history())
                .last()
                .matches(attempt -> attempt.detail().length() == 200);
        JsonNode letter = Json.readTrusted(rig.queues.deadLetters().get(0));
        assertThat(Json.readTrusted(letter.path("payload").asText()))
                .isEqualTo(rig.inbox.events().get(0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"72000", "Sun, 03 Jan 2027 06:00:00 GMT"})
    void retryAfterIsHonouredBeyondWhatSqsCanHide(String retryAfter) {
        rig.remote.answer("/app", status(429).withHeader("Retry-After", retryAfter));
        rig.post("flux", "{}");
        rig.drain();
        rig.remote.answer("/app", ok());
        rig.settle();
        assertThat(rig.remote.requests("/app"))
                .extracting(request -> Instant.ofEpochSecond(Long.parseLong(request.getHeader("webhook-timestamp")))
                        .toString())
                .containsExactly("2027-01-02T10:00:00Z", "2027-01-03T06:00:00Z");
    }

    @Test
    void aBrokenConnectionIsAFailedAttempt() {
        rig.remote.answer("/app", aResponse().withFault(Fault.CONNECTION_RESET_BY_PEER));
        rig.post("flux", "{}");
        rig.drain();
        assertThat(rig.jobs(JobState.PENDING))
                .extracting(JobSummary::reason)
                .singleElement()
                .asString()
                .matches("app: connection to [\\w.]+:\\d+ broke before an answer");
    }

    @Test
    void eachDestinationGetsOnlyItsTypesAndTheRestIsIgnoredWithAReason() {
        rig.set("DESTINATIONS_APP_TYPES", "meta.*", "DESTINATIONS_INBOX_TYPES", "coinland.order.*, coinland.refund.*");
        rig.post("flux", "{}");
        rig.post("coinland", "{'event_id':'e','type':'payout.completed','kind':'refund'}");
        rig.drain();
        assertThat(rig.inbox.typesSeen()).containsExactly("coinland.refund.reported");
        assertThat(rig.remote.requests("/")).isEmpty();
        assertThat(rig.jobs(JobState.IGNORED))
                .extracting(JobSummary::reason)
                .containsExactly("no destination wants flux.event");
    }

    @Test
    void aQueueGetsTheEventOrAMarkedReferenceToIt() {
        rig.set("DESTINATIONS_APP_URL", "", "DESTINATIONS_OUT_QUEUE_URL", QUEUE);
        rig.post("flux", "{'t':'\\uffff\\ud800'}");
        rig.drain();
        rig.post("flux", "'" + "x".repeat(1_100_000) + "'");
        List<JsonNode> events = rig.drain();

        List<String> messages = rig.queues.bodies(QUEUE);
        assertThat(messages.get(0)).contains("\\uFFFF\\uD800");
        assertThat(Json.readTrusted(messages.get(0))).isEqualTo(events.get(0));
        JsonNode reference = Json.readTrusted(messages.get(1));
        assertThat(reference.path("truncated").asBoolean()).isTrue();
        assertThat(reference.path("id")).isEqualTo(events.get(1).path("id"));
    }

    @Test
    void eventsWaitUnsentForADestinationsSecret() {
        rig.set("DESTINATIONS_APP_SECRET", "");
        rig.remote.answer("/app", ok());
        rig.post("flux", "{}");
        rig.drain();
        assertThat(rig.remote.requests("/")).isEmpty();
        assertThat(rig.jobs(JobState.PENDING).get(0).reason()).contains("DARBAN_DESTINATIONS_APP_SECRET is not set");
        rig.set("DESTINATIONS_APP_SECRET", Rig.SECRET);
        rig.settle();
        assertThat(rig.remote.requests("/app")).hasSize(1);
    }
}
