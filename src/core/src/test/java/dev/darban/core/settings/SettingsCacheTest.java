package dev.darban.core.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsCacheTest {
    private final Queue<Runnable> reads = new ConcurrentLinkedQueue<>();
    private final AtomicInteger version = new AtomicInteger();
    private volatile Instant now = Instant.EPOCH;
    private volatile boolean hangs;

    private final LiveSettings<Integer> settings = new SettingsCache<>(
            version::incrementAndGet,
            read -> {
                if (hangs) {
                    reads.add(read);
                } else {
                    read.run();
                }
            },
            () -> now);

    @ParameterizedTest
    @ValueSource(ints = {50, 3600})
    void whileAReadHangsTheCachedCopyServesAndNoOtherReadStarts(int age) {
        settings.get();
        hangs = true;
        now = now.plusSeconds(age);
        assertThat(List.of(settings.get(), settings.get())).containsOnly(1);
        assertThat(reads).hasSize(1);
        reads.remove().run();
        assertThat(settings.get()).isEqualTo(2);
    }

    @Test
    void aCopyOverAMinuteOldIsNotUsedWhileTheSecretCanBeRead() {
        settings.get();
        now = now.plusSeconds(61);
        assertThat(settings.get()).isEqualTo(2);
    }
}
