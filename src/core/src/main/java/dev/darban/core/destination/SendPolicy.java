package dev.darban.core.destination;

import dev.darban.core.runner.RetryPolicy;
import dev.darban.core.settings.Values;
import dev.darban.core.text.Durations;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a destination is called.
 *
 * @param spacing the least time between the starts of two calls; zero without a rate limit
 * @param concurrency the most calls at once, if that is limited
 * @param finalStatuses the answers that are not retried
 */
public record SendPolicy(
        Duration spacing,
        Optional<Integer> concurrency,
        Duration timeout,
        RetryPolicy retry,
        Set<Integer> finalStatuses) {
    public static final Duration MAX_TIMEOUT = Duration.ofSeconds(30);

    /** Standard Webhooks recommends 15 to 30 seconds. */
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(15);

    private static final int MAX_CONCURRENCY = 200;
    private static final Pattern RATE =
            Pattern.compile("([1-9]\\d{0,5}) ?(?:/|per) ?(s|m|h)(?:ec|econd|in|inute|our)?");

    static SendPolicy defaults(RetryPolicy retry) {
        return new SendPolicy(Duration.ZERO, Optional.empty(), DEFAULT_TIMEOUT, retry, Set.of());
    }

    static SendPolicy read(Values values, RetryPolicy retry) {
        return new SendPolicy(
                values.parsed("RATE", SendPolicy::spacing).orElse(Duration.ZERO),
                values.parsed("CONCURRENCY", SendPolicy::concurrency),
                values.parsed("TIMEOUT", SendPolicy::timeout).orElse(DEFAULT_TIMEOUT),
                retry.overriddenBy(values),
                values.parsed("FINAL_STATUSES", SendPolicy::statuses).orElse(Set.of()));
    }

    /** A limit holds across all workers only because every send to such a destination goes through its waiting list. */
    public boolean isLimited() {
        return !spacing.isZero() || concurrency.isPresent();
    }

    private static Duration spacing(String text) {
        Matcher rate = RATE.matcher(text.toLowerCase(Locale.ROOT));
        if (!rate.matches()) {
            throw new IllegalArgumentException(
                    "must be a whole number of calls for each s, m or h, such as 5/s or 100/m");
        }
        return Durations.parse("1" + rate.group(2)).dividedBy(Long.parseLong(rate.group(1)));
    }

    private static int concurrency(String text) {
        if (!text.matches("[1-9]\\d{0,2}") || Integer.parseInt(text) > MAX_CONCURRENCY) {
            throw new IllegalArgumentException("must be a whole number from 1 to " + MAX_CONCURRENCY);
        }
        return Integer.parseInt(text);
    }

    private static Duration timeout(String text) {
        Duration timeout = Durations.positive(text);
        if (timeout.compareTo(MAX_TIMEOUT) > 0) {
            throw new IllegalArgumentException("must be at most " + MAX_TIMEOUT.toSeconds() + "s");
        }
        return timeout;
    }

    private static Set<Integer> statuses(String text) {
        if (!text.matches("([345]\\d\\d([,\\s]+|$))+")) {
            throw new IllegalArgumentException("must be HTTP statuses from 300 to 599, such as 400,422");
        }
        return Stream.of(text.split("[,\\s]+")).map(Integer::valueOf).collect(Collectors.toSet());
    }
}
