package dev.darban.core.provider;

import static dev.darban.core.Rig.SECRET;
import static dev.darban.core.Rig.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.standardwebhooks.Webhook;
import dev.darban.core.Rig;
import dev.darban.core.Settings;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProvidersTest {
    private final Rig rig = new Rig();

    private void add(String provider) {
        rig.set("SOURCES_X_PROVIDER", provider, "SOURCES_X_SECRET", SECRET);
    }

    private void describe(String settings) {
        add("hmac");
        Signatures.pairs(settings).forEach((name, value) -> rig.set("SOURCES_X_" + name, value));
    }

    @Test
    void stripesOwnLibrarySignsAndARetryWithOtherBytesIsTheSameEvent() throws GeneralSecurityException {
        add("stripe");
        long time = rig.now().getEpochSecond();
        for (int pending = 1; pending <= 2; pending++) {
            String body = "{\"id\":\"evt_1\",\"type\":\"charge.succeeded\",\"pending_webhooks\":" + pending + "}";
            String signature = com.stripe.net.Webhook.Util.computeHmacSha256(SECRET, time + "." + body);
            assertThat(rig.post("x", Map.of("Stripe-Signature", "t=" + time + ",v1=00,v0=" + signature), bytes(body))
                            .status())
                    .isEqualTo(400);
            assertThat(rig.post(
                                    "x",
                                    Map.of("Stripe-Signature", "t=" + time + ",v1=00,v1=" + signature + ",v0=00"),
                                    bytes(body))
                            .status())
                    .isEqualTo(200);
        }
        rig.drain();
        assertThat(rig.inbox.typesSeen()).containsExactly("stripe.charge.succeeded");
    }

    @Test
    void theStandardWebhooksLibrarySigns() throws Exception {
        add("standard");
        long time = rig.now().getEpochSecond();
        String body = "{\"type\":\"user.created\",\"name\":\"سارا\"}";
        rig.post(
                "x",
                Map.of(
                        "webhook-id",
                        "m",
                        "webhook-timestamp",
                        "" + time,
                        "webhook-signature",
                        new Webhook(SECRET).sign("m", time, body)),
                bytes(body));
        assertThat(rig.drain())
                .extracting(event -> event.at("/data/name").asText())
                .containsExactly("سارا");
    }

    @ParameterizedTest
    @CsvSource({
        "github,github.push",
        "stripe,stripe.invoice.paid",
        "standard,standard.user.created",
        "shopify,shopify.orders/create",
        "slack,slack.app_mention"
    })
    void eachSourceOfAProviderHasIdsOfItsOwn(String provider, String type) {
        add(provider);
        rig.set("SOURCES_" + provider.toUpperCase(Locale.ROOT) + "_SECRET", SECRET);
        byte[] sample = Providers.named(provider).orElseThrow().sample("id", rig.now());
        Stream.of("x", "x", provider).forEach(source -> rig.post(source, "id", sample));
        rig.drain();
        assertThat(rig.inbox.typesSeen()).containsExactly(type, type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        github | payload=%7B%22t%22%3A%22%D8%B3+1%22%7D       | github.push         | {'t':'س 1'}
        slack  | payload=%7B%22type%22%3A%22shortcut%22%7D    | slack.shortcut      | {'type':'shortcut'}
        slack  | command=%2Fping&text=a+b&empty=&n=1&n=2      | slack.slash_command | {'command':'/ping','text':'a b','empty':'','n':['1','2']}
        """)
    void aFormIsReadToo(String provider, String body, String type, String data) {
        add(provider);
        rig.post("x", body);
        rig.drain();
        assertThat(rig.inbox.ofType(type))
                .extracting(event -> event.path("data"))
                .containsExactly(Rig.json(data));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        flux     | SIGNATURE_HEADER: X-Flux-Signature + TIMESTAMP_HEADER: X-Flux-Timestamp + ID_HEADER: X-Flux-Delivery
        coinland | SIGNATURE_HEADER: x-pay-signature + SIGNATURE_PREFIX: v1= + SEPARATOR: , + TIMESTAMP_HEADER: x-pay-signature + TIMESTAMP_PREFIX: t= + ID_POINTER: /event_id
        """)
    void settingsAloneDescribeAKnownScheme(String model, String settings) {
        describe(settings);
        byte[] body = bytes("{'event_id':'e'}");
        Function<Integer, Integer> status =
                age -> rig.post("x", rig.sign(model, "id", body, rig.now().minusSeconds(age), SECRET), body)
                        .status();
        assertThat(Stream.of(0, 1, 301).map(status)).containsExactly(200, 200, 401);
        assertThat(rig.drain()).hasSize(1);
    }

    @Test
    void aDeliveryOutlivesItsSourcesDescription() {
        describe(
                "SIGNATURE_HEADER: S + ALGORITHM: SHA512 + ENCODING: base64 + ID_POINTER: /a/id + TYPE_POINTER: /a/kind");
        rig.post(
                "x",
                "id",
                Settings.read(rig.settings).source("x").orElseThrow().provider().sample("7", rig.now()));
        rig.settings.keySet().removeIf(name -> name.startsWith("DARBAN_SOURCES_X_"));
        rig.advance(Duration.ofMinutes(2));
        assertThat(rig.drain())
                .extracting(
                        event -> event.path("type").asText(),
                        event -> event.at("/data/a/id").asText())
                .containsExactly(tuple("hmac.sample", "7"));
    }

    @Test
    void withNoIdEqualBodiesAreTwoEvents() {
        describe("SIGNATURE_HEADER: S + ID_POINTER: /absent");
        rig.post("x", "{'door':'opened'}");
        rig.post("x", "{'door':'opened'}");
        assertThat(rig.drain()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ENCODING: hex                                            | SIGNATURE_HEADER
        SIGNATURE_HEADER: a b                                    | SIGNATURE_HEADER
        SIGNATURE_HEADER: S + ALGORITHM: md5                     | ALGORITHM
        SIGNATURE_HEADER: S + SIGNED: nothing                    | SIGNED
        SIGNATURE_HEADER: S + SIGNED: {ts}.{body}                | SIGNED
        SIGNATURE_HEADER: S + SIGNED: {id}.{body}                | SIGNED
        SIGNATURE_HEADER: S + SIGNED: {body} + TIMESTAMP_HEADER: T | SIGNED
        SIGNATURE_HEADER: S + TOLERANCE: 5m                      | TOLERANCE
        SIGNATURE_HEADER: S + TIMESTAMP_HEADER: s                | TIMESTAMP_HEADER
        SIGNATURE_HEADER: S + ID_POINTER: id                     | ID_POINTER
        SIGNATURE_HEADER: S + ID_POINTER: /id + ID_HEADER: I     | ID_HEADER
        SIGNATURE_HEADER: S + ID: {body}                         | ID
        SIGNATURE_HEADER: S + ID: event_id                       | ID
        SIGNATURE_HEADER: S + ITEMS: /events                     | ITEMS
        SIGNATURE_HEADER: S + CONTEXT: id=X-Id                   | CONTEXT
        SIGNATURE_HEADER: S + SIGNED: {url}                      | SIGNED
        SIGNATURE_POINTER: /signature                            | SIGNED
        SIGNATURE_HEADER: S + ACCEPTED_STATUS: 500               | ACCEPTED_STATUS
        SIGNATURE_HEADER: S + SINGLE_USE: true                   | SINGLE_USE
        SIGNATURE_HEADER: S + HANDSHAKE_CHALLENGE: {/challenge}  | HANDSHAKE_WHEN
        SIGNATURE_HEADER: S + HANDSHAKE_CHALLENGE: {query:u} + HANDSHAKE_VISIT: .* | HANDSHAKE_VISIT
        SIGNATURE_HEADER: S + SIGNED: {/id} + HANDSHAKE_CHALLENGE: {query:c} + HANDSHAKE_ANSWER: {signature} | HANDSHAKE_ANSWER
        PROVIDER: publickey + SIGNATURE_HEADER: S                | SECRET
        PROVIDER: publickey + SIGNATURE_HEADER: S + CERTIFICATE_HEADER: C + CERTIFICATE_URLS: a | SIGNED
        PROVIDER: publickey + SIGNATURE_HEADER: S + CERTIFICATE_HEADER: C + SIGNED: {secret}{body} | CERTIFICATE_URLS
        """)
    void aDescriptionThatMakesNoSenseFailsByName(String settings, String name) {
        describe(settings);
        assertThatThrownBy(() -> Settings.read(rig.settings)).hasMessageStartingWith("DARBAN_SOURCES_X_" + name + " ");
    }
}
