package dev.darban.core.provider;

import static dev.darban.core.Rig.SECRET;
import static dev.darban.core.Rig.bytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.standardwebhooks.Webhook;
import dev.darban.core.Rig;
import dev.darban.core.Settings;
import dev.darban.core.http.Headers;
import dev.darban.core.settings.Secret;
import dev.darban.core.signature.Refusal;
import dev.darban.core.text.Json;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProvidersTest {
    private final Rig rig = new Rig();

    private void add(String provider) {
        rig.set("SOURCES_X_PROVIDER", provider, "SOURCES_X_SECRET", SECRET);
    }

    private static Map<String, String> pairs(String text) {
        return Stream.of(text.split(" \\+ ", -1))
                .map(pair -> pair.split(": ", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    private void describe(String settings) {
        add("hmac");
        pairs(settings).forEach((name, value) -> rig.set("SOURCES_X_" + name, value));
    }

    /** The vectors are those that each vendor publishes. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        github|It's a Secret to Everybody|0|Hello, World!|X-Hub-Signature-256: sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17
        standard|whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw|1614265330|{"test": 2432232314}|webhook-id: msg_p5jXN8AQM9LWM0D4loKWxJek + webhook-timestamp: 1614265330 + webhook-signature: v1,AAAA v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=
        standard|whsec_plJ3nmyCDGBKInavdOK15jsl|1731705121|{"event_type":"ping","data":{"success":true}}|svix-id: msg_loFOjxBNrRLzqYUf + svix-timestamp: 1731705121 + svix-signature: v1,rAvfW3dJ/X/qxhsaXPOyyCGmRKsaKWcsNccKXlIktD0=
        shopify|7008c5f4da4718b9b45d26d3fcbbb157|0|{"foo":"bar"}|X-Shopify-Hmac-Sha256: +R9TwYM4mbLTk3hEAOBkpA7zW2lc9vNFmVKs2u2jtyY=
        """)
    void aVendorsVectorHoldsForItsBodyAlone(String provider, String secret, long at, String body, String headers) {
        Function<String, Optional<Refusal>> refusal = text -> Providers.named(provider)
                .orElseThrow()
                .scheme()
                .refusal(
                        new Headers(pairs(headers)),
                        text.getBytes(UTF_8),
                        List.of(new Secret(secret)),
                        Instant.ofEpochSecond(at));
        assertThat(refusal.apply(body)).isEmpty();
        assertThat(refusal.apply(body + " ")).contains(Refusal.WRONG_SIGNATURE);
    }

    /** Signs as each guide says, without Darban's own signer. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        meta     | {}      | X-Hub-Signature-256: sha256=S
        flux     | N.{}    | X-Flux-Timestamp: N + X-Flux-Signature: S
        coinland | N.{}    | x-pay-signature: t=N, v1=S
        slack    | v0:N:{} | X-Slack-Request-Timestamp: N + X-Slack-Signature: v0=S
        """)
    void aSignatureMadeByTheGuideIsAccepted(String provider, String signed, String headers)
            throws GeneralSecurityException {
        add(provider);
        String time = Long.toString(rig.now().getEpochSecond());
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
        String signature = HexFormat.of().formatHex(mac.doFinal(bytes(signed.replace("N", time))));
        assertThat(rig.post("x", pairs(headers.replace("N", time).replaceAll("S$", signature)), bytes("{}"))
                        .status())
                .isLessThan(300);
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
        byte[] sample = Json.bytes(Providers.named(provider).orElseThrow().sample("id", rig.now()));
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

    @Test
    void slacksChallengeIsAnsweredOnlyWhenItIsSigned() {
        add("slack");
        String body = "{'type':'url_verification','challenge':'abc'}";
        assertThat(rig.post("x", Map.of(), bytes(body)).body()).doesNotContain("abc");
        assertThat(rig.post("x", body).body()).isEqualTo("abc");
        assertThat(rig.items()).isEmpty();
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
                Json.bytes(Settings.read(rig.settings)
                        .source("x")
                        .orElseThrow()
                        .provider()
                        .sample("7", rig.now())));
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
        """)
    void aDescriptionThatMakesNoSenseFailsByName(String settings, String name) {
        describe(settings);
        assertThatThrownBy(() -> Settings.read(rig.settings)).hasMessageStartingWith("DARBAN_SOURCES_X_" + name + " ");
    }
}
