package dev.darban.core.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.Rig;
import dev.darban.core.http.Headers;
import dev.darban.core.http.TrustedUrls;
import dev.darban.core.settings.Secret;
import dev.darban.core.signature.Authentication;
import dev.darban.core.signature.KeyAlgorithm;
import dev.darban.core.signature.Message;
import dev.darban.core.signature.Refusal;
import dev.darban.core.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Darban's signer agreeing with its verifier proves nothing, so no request here is signed by Darban. */
class VectorsTest {
    private static final Instant NOW = Instant.parse("2027-01-02T10:00:00Z");

    /** The preset, its digest, what is signed, and the headers. $N and $I are the time, and $S the signature. */
    private static final String GUIDES = """
        meta         | SHA256 hex    | {}         | X-Hub-Signature-256: sha256=$S
        flux         | SHA256 hex    | $N.{}      | X-Flux-Timestamp: $N + X-Flux-Signature: $S
        coinland     | SHA256 hex    | $N.{}      | x-pay-signature: t=$N, v1=$S
        btcpay       | SHA256 hex    | {}         | BTCPay-Sig: sha256=$S
        dropbox      | SHA256 hex    | {}         | X-Dropbox-Signature: $S
        intercom     | SHA1 hex      | {}         | X-Hub-Signature: sha1=$S
        lemonsqueezy | SHA256 hex    | {}         | X-Signature: $S
        paystack     | SHA512 hex    | {}         | x-paystack-signature: $S
        sentry       | SHA256 hex    | {}         | Sentry-Hook-Signature: $S
        tiktok       | SHA256 hex    | $N.{}      | TikTok-Signature: t=$N,s=$S
        twitch       | SHA256 hex    | m$I{}      | Twitch-Eventsub-Message-Id: m + Twitch-Eventsub-Message-Timestamp: $I + Twitch-Eventsub-Message-Signature: sha256=$S
        typeform     | SHA256 base64 | {}         | Typeform-Signature: sha256=$S
        woocommerce  | SHA256 base64 | {}         | X-WC-Webhook-Signature: $S
        x            | SHA256 base64 | {}         | x-twitter-webhooks-signature: sha256=$S
        zendesk      | SHA256 base64 | $I{}       | X-Zendesk-Webhook-Signature-Timestamp: $I + X-Zendesk-Webhook-Signature: $S
        shopify      | SHA256 base64 | {}         | shopify-hmac-sha256: $S
        standard     | SHA256 base64 | m.$N.{}    | webhook-id: m + webhook-timestamp: $N + webhook-signature: v1,$S
        telegram     | SHA256 hex    |            | X-Telegram-Bot-Api-Secret-Token: whsec_a2V5
        gitlab       | SHA256 hex    |            | X-Gitlab-Token: whsec_a2V5
        postmark     | SHA256 hex    |            | Authorization: Basic d2hzZWNfYTJWNQ==
        """;

    static List<Vector> vectors() {
        return Vector.all();
    }

    static Stream<Vector> guides() {
        return GUIDES.lines().map(line -> line.split(" *\\| *", -1)).map(row -> {
            UnaryOperator<String> timed = text -> text.replace("$N", Long.toString(NOW.getEpochSecond()))
                    .replace("$I", "2027-01-02T10:00:00.123456789Z");
            String signature = Signatures.hmac(row[1], "whsec_a2V5", timed.apply(row[2]));
            Headers headers = new Headers(Signatures.pairs(timed.apply(row[3]).replace("$S", signature)));
            return new Vector(
                    row[0],
                    "by its guide",
                    new Secret("whsec_a2V5"),
                    NOW,
                    new Message("", headers, Rig.bytes("{}")),
                    row[2].isEmpty() ? "" : "{");
        });
    }

    @ParameterizedTest
    @MethodSource({"vectors", "guides"})
    void aRequestHoldsOnlyAsItIsAndUnderItsOwnSecret(Vector vector) {
        assertThat(vector.refusal(vector.message())).isEmpty();

        if (!vector.signed().isEmpty()) {
            assertThat(vector.refusal(vector.withBody(vector.body().replace(vector.signed(), vector.signed() + "0"))))
                    .contains(Refusal.WRONG_SIGNATURE);
        }
        Authentication authentication =
                Providers.named(vector.provider()).orElseThrow().authentication();
        Secret other = authentication.generateSecret(authentication
                .keyAlgorithm()
                .filter(algorithm -> algorithm != KeyAlgorithm.RSA_SHA256)
                .map(algorithm -> algorithm.generatePair().reveal())
                .orElse(""));
        assertThat(vector.refusal(vector.message(), other, vector.at(), url -> Vector.CERTIFICATE.getBytes(UTF_8)))
                .contains(Refusal.WRONG_SIGNATURE);
        if (vector.at().getEpochSecond() > 0 && !vector.origin().equals("by its guide")) {
            assertThat(vector.refusal(
                            vector.message(),
                            vector.secret(),
                            vector.at().plus(Duration.ofDays(5)),
                            url -> Vector.CERTIFICATE.getBytes(UTF_8)))
                    .contains(Refusal.TOO_OLD);
        }
    }

    @Test
    void everyPresetHasTheProofThatItClaims() {
        for (Preset preset : Preset.all()) {
            List<String> origins =
                    Vector.of(preset.name()).stream().map(Vector::origin).toList();
            switch (preset.about("PROOF")) {
                case "Vector" -> assertThat(origins).as(preset.name()).anyMatch(text -> text.startsWith("published"));
                case "SDK, once" ->
                    assertThat(origins).as(preset.name()).anyMatch(text -> text.matches("(signed|accepted) by .*"));
                case "SDK" -> assertThat(preset.name()).isEqualTo("stripe");
                default -> assertThat(guides().map(Vector::provider)).contains(preset.name());
            }
        }
    }

    @Test
    void twiliosUrlMayHaveBeenSignedWithOrWithoutItsPortButNotWithAnotherQuery() {
        Vector vector = Vector.of("twilio").get(0);
        Function<String, Optional<Refusal>> at = url -> vector.refusal(
                new Message(url, vector.message().headers(), vector.message().body()));

        assertThat(at.apply("https://mycompany.com:8443/myapp.php?foo=1&bar=2")).isEmpty();
        assertThat(at.apply("https://mycompany.com/myapp.php?foo=1")).contains(Refusal.WRONG_SIGNATURE);
    }

    @Test
    void aSignatureOfTwiliosUrlAloneVouchesForNoBodyWithoutItsHash() {
        String url = "https://example.com/webhooks/twilio";
        Vector vector = Vector.of("twilio").get(0);
        Headers headers = new Headers(Map.of("X-Twilio-Signature", Signatures.hmac("SHA1 base64", "12345", url)));

        assertThat(vector.refusal(new Message(url, headers, Rig.bytes("{'a':1}"))))
                .isPresent();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'NotificationRequestItem':{'pspReference':'forged'}}", "{'pspReference':'forged'}", "1"})
    void everyOneOfAdyensItemsMustBeSigned(String item) {
        Vector vector = Vector.of("adyen").get(0);

        assertThat(vector.refusal(vector.withBody(vector.body().replace("}]}", "}," + item.replace('\'', '"') + "]}"))))
                .contains(Refusal.MISSING_HEADER);
        assertThat(vector.refusal(vector.withBody("{\"notificationItems\":[]}")))
                .isPresent();
    }

    @Test
    void aPublicKeyNeverServesAsASharedSecret() {
        Vector vector = Vector.of("standard").get(1);
        String forged = Signatures.hmac("SHA256 base64", vector.secret().reveal(), "m.1614265330.{}");
        Headers headers = vector.message().headers().with("webhook-id", "m").with("webhook-signature", "v1," + forged);

        assertThat(vector.secret().reveal()).startsWith("whpk_");
        assertThat(vector.refusal(new Message("", headers, Rig.bytes("{}")))).contains(Refusal.WRONG_SIGNATURE);
    }

    /** SNS signs whatever anybody publishes to a topic of their own, and a message can hold lines that look like fields. */
    @Test
    void theTextThatSnsSignedCannotBeCutIntoOtherFields() {
        Vector vector = Vector.of("sns").get(1);
        ObjectNode recut = (ObjectNode) Json.readTrusted(vector.body());
        recut.put("Type", "Notification\nTopicArn\ntheirs\nType\nNotification");

        assertThat(vector.refusal(vector.withBody(Json.text(recut)))).contains(Refusal.MALFORMED_BODY);
    }

    @ParameterizedTest
    @CsvSource({
        "sns,http://sns.eu-west-1.amazonaws.com/SimpleNotificationService-1.pem",
        "sns,https://sns.s3-us-west-2.amazonaws.com/SimpleNotificationService-1.pem",
        "sns,https://sns.eu-west-1.amazonaws.com.example.com/SimpleNotificationService-1.pem",
        "sns,https://sns.eu-west-1.amazonaws.com@example.com/SimpleNotificationService-1.pem",
        "sns,https://sns.eu-west-1.amazonaws.com:8443/SimpleNotificationService-1.pem",
        "sns,https://sns.eu-west-1.amazonaws.com/SimpleNotificationService-1.pem?x=.pem",
        "sns,https://example.com/sns.eu-west-1.amazonaws.com/SimpleNotificationService-1.pem",
        "sns,urn:darban:dev",
        "paypal,https://api.paypal.com.example.com/v1/notifications/certs/CERT-1",
        "paypal,https://www.paypal.com/v1/notifications/certs/CERT-1",
        "paypal,https://api.paypal.com/v1/notifications/certs/../../x",
        "paypal,https:api.paypal.com",
        "paypal,urn:darban:dev"
    })
    void aCertificateThatIsNotTheVendorsIsNeverFetched(String provider, String url) {
        Vector vector = Vector.of(provider).get(0);
        Message message = new Message(
                "",
                vector.message().headers().with("PayPal-Cert-Url", url),
                vector.body().replaceFirst("https://sns[^\"]*\\.pem", url).getBytes(UTF_8));

        assertThat(vector.refusal(message, vector.secret(), vector.at(), fetched -> {
                    throw new AssertionError("fetched " + fetched);
                }))
                .contains(Refusal.UNTRUSTED_CERTIFICATE);
    }

    @Test
    void aCertificateCountsOnlyWhileItIsValid() {
        Vector vector = Vector.of("paypal").get(0);

        assertThat(vector.refusal(
                        vector.message(), vector.secret(), Instant.EPOCH, url -> Vector.CERTIFICATE.getBytes(UTF_8)))
                .contains(Refusal.UNTRUSTED_CERTIFICATE);
    }

    @Test
    void snsMayAskOnlyForItsOwnConfirmationUrl() {
        TrustedUrls trusted = Providers.named("sns")
                .orElseThrow()
                .handshakes()
                .challenges()
                .get(0)
                .visit()
                .orElseThrow();
        String url = Json.readTrusted(Vector.of("sns").get(2).body())
                .path("SubscribeURL")
                .asText();

        assertThat(trusted.vet(url)).isPresent();
        assertThat(trusted.vet(url.replace(".com/", ".com.example.com/"))).isEmpty();
    }
}
