package dev.darban.core.runner;

import dev.darban.core.table.Blob;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Bounds the large payloads that a worker holds at once, since parsed JSON takes up to 60 times its size. */
public final class MemoryBudget {
    /** A payload up to this size needs no share, so small work never waits for large. */
    public static final int SMALL = 64 * 1024;

    private static final int TOTAL = 4 * 1024 * 1024;

    private final Semaphore bytes = new Semaphore(TOTAL, true);

    /** Whether the payload got its share in time. If so, {@link #release} must follow. */
    public boolean tryAcquire(Blob payload, Duration wait) {
        try {
            return share(payload) == 0 || bytes.tryAcquire(share(payload), wait.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    public void release(Blob payload) {
        bytes.release(share(payload));
    }

    private static int share(Blob payload) {
        return payload.size() <= SMALL ? 0 : Math.min(payload.size(), TOTAL);
    }
}
