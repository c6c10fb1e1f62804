package dev.darban.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.darban.core.settings.InvalidSettingsException;
import dev.darban.core.settings.LambdaFunction;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static Settings read(String... pairs) {
        Map<String, String> raw = new HashMap<>(Map.of("DARBAN_TABLE", "t", "DARBAN_QUEUE_URL", "q"));
        for (int i = 0; i < pairs.length; i += 2) {
            raw.put(pairs[i], pairs[i + 1]);
        }
        return Settings.read(raw);
    }

    @Test
    void everyMissingSettingIsNamed() {
        assertThatThrownBy(() -> Settings.read(Map.of())).hasMessageContainingAll("DARBAN_TABLE", "DARBAN_QUEUE_URL");
    }

    @ParameterizedTest
    @CsvSource({
        "DARBAN_RETENTION,7d",
        "DARBAN_PUBLIC_URL,http://example.com",
        "DARBAN_PUBLIC_URL,https://example.com/webhooks/twilio",
        "DARBAN_SOURCES_FLUX_KEY_PAIR,private",
        "DARBAN_RETRY_BASE,soon",
        "DARBAN_RETRY_MAX_ATTEMPTS,-4",
        "DARBAN_SOURCES_SHOP_PROVIDER,nobody",
        "DARBAN_DESTINATIONS_APP_URL,http://example.com",
        "DARBAN_DESTINATIONS_APP_URL,https://me:pw@example.com",
        "DARBAN_DESTINATIONS_APP_SECRET,not base64!",
        "DARBAN_DESTINATIONS_APP_TYPES,(x",
        "DARBAN_SOURCES_COINLAND_API_URL,http://example.com"
    })
    void aWrongSettingIsNamedAndItsValueIsNot(String name, String value) {
        assertThatThrownBy(() -> read(name, value))
                .isInstanceOf(InvalidSettingsException.class)
                .hasMessageContaining(name)
                .hasMessageNotContaining(value);
    }

    @Test
    void anUnknownNameIsReported() {
        assertThat(read("DARBAN_SOURCES_META_SECRT", "x", "darban_retention", "9d")
                        .unknownNames())
                .containsExactly("DARBAN_SOURCES_META_SECRT", "darban_retention");
    }

    @Test
    void aSecretIsOpaqueAndNeverPrints() {
        Settings settings = read("DARBAN_SOURCES_FLUX_SECRET", " a,${b}\\c");
        assertThat(settings.source("flux").orElseThrow().secrets().get(0).reveal())
                .isEqualTo(" a,${b}\\c");
        assertThat(settings.toString()).doesNotContain("${b}");
    }

    @Test
    void theReceiverNeverHoldsTheApiKeyNorTheWorkerASigningSecret() {
        assertThat(LambdaFunction.RECEIVER.holds("DARBAN_SOURCES_COINLAND_API_KEY"))
                .isFalse();
        assertThat(LambdaFunction.WORKER.holds("DARBAN_SOURCES_COINLAND_PREVIOUS_SECRET"))
                .isFalse();
    }
}
