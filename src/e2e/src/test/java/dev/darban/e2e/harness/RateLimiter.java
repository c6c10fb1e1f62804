package dev.darban.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.IntSummaryStatistics;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;

/** A destination's answers when it takes so many calls in each window of the clock, and refuses the rest with a 429. */
public final class RateLimiter implements ToIntFunction<JsonNode> {
    private final int limit;
    private final Duration window;
    private final Map<Long, Integer> callsByWindow = new ConcurrentHashMap<>();

    public RateLimiter(int limit, Duration window) {
        this.limit = limit;
        this.window = window;
    }

    @Override
    public int applyAsInt(JsonNode event) {
        return callsByWindow.merge(System.nanoTime() / window.toNanos(), 1, Integer::sum) <= limit ? 204 : 429;
    }

    public IntSummaryStatistics callsInAWindow() {
        return callsByWindow.values().stream().mapToInt(Integer::intValue).summaryStatistics();
    }
}
