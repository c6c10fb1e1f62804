package dev.darban.core.provider;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.tomakehurst.wiremock.client.WireMock;
import dev.darban.core.Logs;
import dev.darban.core.Rig;
import dev.darban.core.held.HeldRequests;
import dev.darban.core.http.Fetcher;
import dev.darban.core.http.Response;
import dev.darban.core.signature.Message;
import dev.darban.core.text.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HandshakesTest {
    private final Rig rig = new Rig();
    private final Senders senders = new Senders(rig);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        slack   | `` | {'type':'url_verification','challenge':'abc'} | 200 | abc
        twitch  | Twitch-Eventsub-Message-Type: webhook_callback_verification | {'challenge':'abc'} | 200 | abc
        discord | `` | {'type':0}             | 204 | ``
        discord | `` | {'type':1,'token':'t'} | 200 | {"type":1}
        viber   | `` | {'event':'webhook'}    | 200 | ``
        zoom    | `` | {'event':'endpoint.url_validation','payload':{'plainToken':'abc'}} | 200 | {"plainToken":"abc","encryptedToken":"$S"}
        """)
    void aChallengeIsAnsweredOnlyWhenItIsSigned(String provider, String headers, String body, int status, String text) {
        Source source = senders.add(provider);
        String signature = Signatures.hmac("SHA256 hex", source.secrets().get(0).reveal(), "abc");

        Response answer = senders.post(source, headers, body);

        assertThat(List.of(answer.status(), answer.body())).containsExactly(status, text.replace("$S", signature));
        assertThat(rig.post(provider, Signatures.pairs(headers), Rig.bytes(body))
                        .status())
                .isEqualTo(401);
        assertThat(rig.items()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"slack,ssl_check=1&token=x", "woocommerce,webhook_id=12"})
    void anUnsignedProbeGetsAnEmpty200EvenBeforeThereIsASecret(String provider, String body) {
        rig.settings.put(Source.setting(provider, "PROVIDER"), provider);

        Response answer = rig.post(provider, Map.of(), Rig.bytes(body));

        assertThat(List.of(answer.status(), answer.body())).containsExactly(200, "");
        assertThat(rig.items()).isEmpty();
    }

    @Test
    void aSignedEventIsNeverTakenForAProbe() {
        senders.post(senders.add("woocommerce"), "", "{'webhook_id':12}");

        assertThat(rig.drain()).hasSize(1);
    }

    @Test
    void notionsTokenIsHeldForAPersonAndIsNotLogged() {
        rig.set("SOURCES_NOTION_PROVIDER", "notion");

        List<JsonNode> lines =
                Logs.of(() -> assertThat(rig.post("notion", Map.of(), Rig.bytes("{'verification_token':'secret_1'}"))
                                .status())
                        .isEqualTo(200));

        assertThat(lines.toString()).doesNotContain("secret_1");
        assertThat(rig.storage.held().newestFirst().map(HeldRequests.Summary::reason))
                .containsExactly("handshake");
        assertThat(rig.drain()).isEmpty();
    }

    @Test
    void dropboxGetsItsChallengeBackAsTextAndIntercomAnAnswerToHead() {
        senders.add("dropbox");
        senders.add("intercom");

        Response answer = senders.get("dropbox", "challenge=%3Cb%3E");

        assertThat(answer.body()).isEqualTo("<b>");
        assertThat(answer.headers())
                .containsEntry("Content-Type", "text/plain; charset=utf-8")
                .containsEntry("X-Content-Type-Options", "nosniff");
        assertThat(senders.get("dropbox", "").status()).isEqualTo(400);
        assertThat(rig.receiver.intake().head("intercom").status()).isEqualTo(200);
        assertThat(rig.receiver.intake().head("dropbox").headers()).containsEntry("Allow", "GET, POST");
    }

    /** Both of these challenges could be read as a body: one is JSON, and the other a form. */
    @ParameterizedTest
    @ValueSource(strings = {"12345", "YWJjZA=="})
    void theAnswerToXsChallengeIsNoUseAsASignature(String challenge) {
        senders.add("x", "SECRET: key");

        String token = Json.readTrusted(
                        senders.get("x", "crc_token=" + challenge).body())
                .path("response_token")
                .asText();

        assertThat(token).isEqualTo("sha256=" + Signatures.hmac("SHA256 base64", "key", challenge));
        assertThat(rig.post("x", Map.of("x-twitter-webhooks-signature", token), Rig.bytes(challenge))
                        .status())
                .isEqualTo(401);
        assertThat(senders.get("x", "crc_token=%7B%7D").status()).isEqualTo(400);
        assertThat(senders.get("x", "crc_token=" + "1".repeat(257)).status()).isEqualTo(400);
    }

    /** SNS's own settings, with loopback in place of its hosts. */
    private Source snsOnLoopback() {
        Map<String, String> settings = Preset.named("sns").orElseThrow().description();
        String loopback = Pattern.quote(rig.remote.url("/sns/").substring("http://".length())) + ".*";
        settings.replaceAll((name, value) -> name.matches(".*(_URLS|_VISIT)") ? loopback : value);
        settings.put("SECRET", Vector.of("sns").get(0).secret().reveal());
        return senders.add("topic", settings);
    }

    private int notify(Source source, int vector) {
        Vector notification = Vector.of("sns").get(vector);
        return senders.post(
                        source,
                        notification.withBody(notification
                                .body()
                                .replaceFirst("https://sns[^\"]*\\.pem", rig.remote.url("/sns/a.pem"))))
                .status();
    }

    @Test
    void aCertificateIsFetchedOnceAndAFetchThatFailsIsOur503() {
        Source source = snsOnLoopback();
        rig.remote.answer("/sns/elsewhere.pem", WireMock.ok(Vector.CERTIFICATE));
        for (var failure : List.of(
                WireMock.notFound(),
                WireMock.temporaryRedirect(rig.remote.url("/sns/elsewhere.pem")),
                WireMock.ok("<html>"),
                WireMock.ok(Vector.CERTIFICATE + " ".repeat(Fetcher.MAX_BYTES)),
                WireMock.ok(Vector.CERTIFICATE).withFixedDelay(2000))) {
            rig.remote.answer("/sns/a.pem", failure);
            assertThat(notify(source, 0)).isEqualTo(503);
        }
        assertThat(rig.remote.requests("/sns/elsewhere")).isEmpty();

        rig.remote.answer("/sns/a.pem", WireMock.ok(Vector.CERTIFICATE));
        assertThat(notify(source, 0)).isEqualTo(200);
        rig.remote.answer("/sns/a.pem", WireMock.notFound());
        assertThat(notify(source, 1)).isEqualTo(200);
    }

    @Test
    void aSubscriptionIsConfirmedOnlyForTheSourcesOwnTopicAndAtItsVendorsHost() {
        Source source = snsOnLoopback();
        rig.remote.answer("/sns/confirm", WireMock.ok());
        Function<String, Message> asking = path -> senders.sign(
                source,
                "",
                Map.of(),
                Rig.bytes("{'Type':'SubscriptionConfirmation','SubscribeURL':'" + rig.remote.url(path) + "'}"));
        assertThat(senders.post(source, asking.apply("/other")).status()).isEqualTo(400);
        assertThat(senders.post(source, asking.apply("/sns/down")).status()).isEqualTo(503);

        rig.set("SOURCES_TOPIC_SECRET", "arn:aws:sns:eu-west-1:123456789012:other");
        rig.advance(Duration.ofMinutes(2));
        assertThat(senders.post(source, asking.apply("/sns/confirm")).status()).isEqualTo(401);
        assertThat(rig.remote.requests("/")).hasSize(1);

        rig.set("SOURCES_TOPIC_SECRET", source.secrets().get(0).reveal());
        assertThat(rig.operator.recovery().recover(name -> true)).isOne();
        assertThat(rig.remote.requests("/sns/confirm")).hasSize(1);
        assertThat(rig.drain()).isEmpty();
    }
}
