package dev.darban.core.backlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.core.text.Instants;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Plays 500 events against the usual kinds of rate limiter, one call at a time and 10 ms each. */
class PaceTest {
    private static final int EVENTS = 500;

    private interface Limiter {
        boolean admits(long millis);
    }

    private static Limiter fixedWindow(int calls, long window) {
        Map<Long, Integer> counts = new HashMap<>();
        return millis -> counts.merge(millis / window, 1, Integer::sum) <= calls;
    }

    private static Limiter slidingWindow(int calls, long window) {
        Deque<Long> admitted = new ArrayDeque<>();
        return millis -> {
            admitted.removeIf(at -> at <= millis - window);
            return admitted.size() < calls && admitted.add(millis);
        };
    }

    static Stream<Arguments> limiters() {
        return Stream.of(
                Arguments.of("fixed window", fixedWindow(5, 1000), 0, 110),
                Arguments.of("fixed window with Retry-After", fixedWindow(5, 1000), 1, 125),
                Arguments.of("sliding window", slidingWindow(5, 1000), 0, 120),
                Arguments.of("sliding window with Retry-After", slidingWindow(5, 1000), 1, 125),
                Arguments.of("no burst", slidingWindow(1, 200), 0, 135),
                Arguments.of("fifty a second", fixedWindow(50, 1000), 0, 16));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("limiters")
    void thePaceSettlesNearTheLimit(String kind, Limiter limiter, int retryAfter, int mostSeconds) {
        Pace pace = Pace.FULL;
        Instant now = Instant.EPOCH.plusSeconds(1);
        int requests = 0;
        for (int delivered = 0; delivered < EVENTS; requests++) {
            Instant start = Instants.latest(now, pace.nextTurn());
            pace = pace.takingTurn(Duration.ZERO, start);
            now = start.plusMillis(10);
            if (limiter.admits(start.toEpochMilli())) {
                pace = pace.succeeded(now);
                delivered++;
            } else {
                pace = pace.throttled(start, Duration.ofSeconds(retryAfter), now);
                now = now.plusSeconds(retryAfter);
            }
        }

        assertThat(requests).isLessThan(650);
        assertThat(now.getEpochSecond()).isLessThan(mostSeconds);
    }
}
