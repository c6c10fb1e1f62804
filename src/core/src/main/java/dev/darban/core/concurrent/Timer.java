package dev.darban.core.concurrent;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.locks.LockSupport;

/** A clock that can be waited on. */
public interface Timer extends InstantSource {
    Timer SYSTEM = new Timer() {
        @Override
        public Instant instant() {
            return InstantSource.system().instant();
        }

        @Override
        public void sleepUntil(Instant time) {
            while (instant().isBefore(time)) {
                LockSupport.parkNanos(Duration.between(instant(), time).toNanos());
            }
        }
    };

    void sleepUntil(Instant time);
}
