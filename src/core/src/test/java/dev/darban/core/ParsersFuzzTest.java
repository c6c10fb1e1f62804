package dev.darban.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.darban.core.http.Headers;
import dev.darban.core.provider.Delivery;
import dev.darban.core.provider.Fact;
import dev.darban.core.provider.Provider;
import dev.darban.core.provider.Providers;
import dev.darban.core.settings.Secret;
import dev.darban.core.signature.Diagnosis;
import dev.darban.core.signature.Scheme;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Each run replays the inputs kept beside this class. With {@code JAZZER_FUZZ=1}, one of the tests fuzzes. */
class ParsersFuzzTest {
    private static final List<Provider> PROVIDERS = Stream.of(
                    "meta", "flux", "coinland", "github", "stripe", "standard", "shopify", "slack")
            .map(name -> Providers.named(name).orElseThrow())
            .toList();
    private static final List<Secret> SECRETS = List.of(new Secret(Rig.SECRET));
    private static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);

    /** The lines are the signature's header, the time's and the id's. */
    @FuzzTest(maxDuration = "90s")
    void noHeaderIsAcceptedAndNoneBreaksTheVerifier(byte[] input) {
        String[] lines = (new String(input, UTF_8) + "\n\n").split("\n", -1);
        for (Provider provider : PROVIDERS) {
            Scheme scheme = provider.scheme();
            Map<String, String> headers = new HashMap<>();
            scheme.id().ifPresent(field -> headers.put(field.name(), lines[2]));
            scheme.timestamp().ifPresent(field -> headers.put(field.name(), lines[1]));
            headers.put(scheme.signature().name(), lines[0]);
            assertThat(scheme.refusal(new Headers(headers), input, SECRETS, NOW))
                    .isPresent();
            assertThat(Diagnosis.of(scheme, new Headers(headers), input, SECRETS, Map.of(), NOW)
                            .accepted())
                    .isFalse();
        }
    }

    @FuzzTest(maxDuration = "150s")
    void everyBodyGivesSoundFactsOrAReason(byte[] body) {
        for (Provider provider : PROVIDERS) {
            Delivery delivery = new Delivery("dlv_1", provider.notes(new Headers(provider.sampleHeaders("id"))), body);
            try {
                List<Fact> facts = provider.split(delivery);
                assertThat(facts).isNotEmpty().isEqualTo(provider.split(delivery));
                for (Fact fact : facts) {
                    assertThat(fact.type()).matches(provider.name() + "\\.[\\w./:-]+");
                    assertThat(Json.canonical(Json.readTrusted(Json.text(fact.data()))))
                            .isEqualTo(Json.canonical(fact.data()));
                }
            } catch (UnreadableException e) {
                assertThat(e.getMessage()).startsWith("the ");
            }
        }
    }
}
