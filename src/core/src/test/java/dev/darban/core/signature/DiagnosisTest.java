package dev.darban.core.signature;

import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.core.Rig;
import dev.darban.core.http.Fetcher;
import dev.darban.core.http.Headers;
import dev.darban.core.provider.Providers;
import dev.darban.core.settings.Secret;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosisTest {
    private static final Scheme SCHEME =
            Providers.named("coinland").orElseThrow().scheme();
    private static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);

    private static Keyring keys(String... secrets) {
        return new Keyring(Stream.of(secrets).map(Secret::new).toList(), Optional.empty(), new Certificates(url -> {
            throw new Fetcher.FailedException(url, "is down");
        }));
    }

    private static Diagnosis diagnose(Map<String, String> headers, String body) {
        return Diagnosis.of(
                Authentication.by(SCHEME),
                new Message("", new Headers(headers), Rig.bytes(body.replace("¶", "\n"))),
                keys("now", "before"),
                Map.of("another source's", new Secret("other")),
                NOW);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        now    | 0    | {'a':1}            | {'a':1}       | true  | current secret
        before | 0    | {'a':1}            | {'a':1}       | true  | previous secret
        now    | -400 | {'a':1}            | {'a':1}       | false | 400 s before
        now    | 400  | {'a':1}            | {'a':1}       | false | 400 s after
        now    | 0    | {'a':1}            | {'a':1}¶      | false | newline was added
        now    | 0    | {'a':1}¶           | {'a':1}       | false | newline was removed
        now    | 0    | {'a':1.10}         | { 'a': 1.10 } | false | from compact JSON
        now    | 0    | {'a':'\\u00e4\\/'} | {'a':'ä/'}    | false | \\/ escapes
        now    | 0    | {'a': [1, 2]}      | {'a':[1,2]}   | false | from spaced JSON
        now    | 0    | {¶  'a': []¶}      | {'a':[]}      | false | from indented JSON
        other  | 0    | {'a':1}            | {'a':1}       | false | another source's
        guess  | 0    | {'a':1}            | {'a':1}       | false | Wrong secret, most likely
        """)
    void theCauseIsNamed(String secret, int skew, String signed, String captured, boolean accepted, String cause) {
        Diagnosis diagnosis = diagnose(
                SCHEME.sign(
                        "id", NOW.plusSeconds(skew), Rig.bytes(signed.replace("¶", "\n")), List.of(new Secret(secret))),
                captured);
        assertThat(diagnosis.accepted()).isEqualTo(accepted);
        assertThat(diagnosis.text()).contains(cause).doesNotContainPattern("[0-9a-f]{16}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        telegram | X-Telegram-Bot-Api-Secret-Token | guess | {} | Wrong token
        square   | x-square-hmacsha256-signature   | AAAA  | {} | taken to be https://example.com/webhooks/a with its query;
        mailgun  | Host | a | {'signature':{'signature':'00'}} | Missing field: /signature/timestamp
        twilio   | X-Twilio-Signature              | AAAA  | {} | Malformed body
        sns      | Host | a | {'Signature':'AAAA','Timestamp':'2027-01-02T10:00:00Z','TopicArn':'b','SigningCertURL':'c'} | /TopicArn is not the source's
        sns      | Host | a | {'Signature':'AAAA','Timestamp':'2027-01-02T10:00:00Z','TopicArn':'now','SigningCertURL':'c'} | Untrusted certificate
        """)
    void eachMechanismHasCausesOfItsOwn(String provider, String header, String value, String body, String cause) {
        Message message =
                new Message("https://example.com/webhooks/a?b", new Headers(Map.of(header, value)), Rig.bytes(body));
        Authentication authentication = Providers.named(provider).orElseThrow().authentication();

        assertThat(Diagnosis.of(authentication, message, keys("now"), Map.of(), NOW)
                        .text())
                .contains(cause);
    }

    @Test
    void aKeyInAnotherFormatIsNamed() {
        byte[] body = Rig.bytes("{}");
        Headers headers = new Headers(SCHEME.keyed(KeyFormat.HEX).sign("", NOW, body, List.of(new Secret("abcdef"))));

        assertThat(Diagnosis.of(
                                Authentication.by(SCHEME),
                                new Message("", headers, body),
                                keys("abcdef"),
                                Map.of(),
                                NOW)
                        .text())
                .contains("KEY_FORMAT=hex");
    }

    @Test
    void aMissingOrMalformedHeaderIsNamed() {
        assertThat(diagnose(Map.of(), "").text()).startsWith("Missing header: x-pay-signature");
        assertThat(diagnose(Map.of("x-pay-signature", "00"), "").text())
                .contains("x-pay-signature: t=<Unix seconds>,v1=<hex>");
    }
}
