package dev.darban.cli.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DevSettingsTest {
    private static final String PROVIDER = "DARBAN_SOURCES_EU_PROVIDER";
    private static final String SECRET = "DARBAN_SOURCES_EU_SECRET";
    private static final String BASE = "DARBAN_RETRY_BASE";

    @TempDir
    Path data;

    private Map<String, String> run(Map<String, String> environment, @Nullable Map<String, String> file) {
        return new DevSettings(environment, Optional.ofNullable(file), new DataDirectory(data)).all();
    }

    @Test
    void aSourceCanLeaveTheFileAndComeBackWithItsSecret() {
        String secret = run(Map.of(), Map.of(PROVIDER, "stripe")).get(SECRET);
        assertThat(run(Map.of(), Map.of())).doesNotContainKeys(PROVIDER, SECRET);
        assertThat(run(Map.of(), Map.of(PROVIDER, "stripe"))).containsEntry(SECRET, secret);
    }

    @Test
    void theEnvironmentBeatsTheFileWhichReplacesWhatWasKeptForThatRun() {
        new DataDirectory(data).keepSecrets(Map.of(BASE, "1s"));
        assertThat(run(Map.of(BASE, "3s"), Map.of(BASE, "2s"))).containsEntry(BASE, "3s");
        assertThat(run(Map.of(), Map.of())).doesNotContainKey(BASE);
        assertThat(run(Map.of(), null)).containsEntry(BASE, "1s");
    }

    @Test
    void onlyAMistakeInTheFileIsRefused() {
        Map<String, String> wrong = Map.of("DARBAN_DESTINATIONS_CRM_TYPES", "coinland.order.payed");
        assertThatThrownBy(() -> run(Map.of(), wrong)).hasMessageContaining("did you mean coinland.order.paid?");
        assertThat(run(wrong, Map.of())).containsAllEntriesOf(wrong);
    }
}
