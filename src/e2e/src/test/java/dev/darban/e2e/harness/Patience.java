package dev.darban.e2e.harness;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;

public final class Patience {
    private Patience() {}

    /** Waits far longer than needed, so that a slow machine fails no test. */
    public static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(90))
                .pollInSameThread()
                .ignoreException(AssertionError.class)
                .untilAsserted(assertion);
    }
}
