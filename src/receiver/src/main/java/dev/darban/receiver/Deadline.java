package dev.darban.receiver;

import dev.darban.core.concurrent.Parallel;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The one time limit on a request, however many calls it makes. */
@Singleton
class Deadline {
    /** Slack, Zoom and Discord wait three seconds. */
    private static final Duration LIMIT = Duration.ofMillis(2500);

    /** Unbounded, so that a handler that is still stuck never holds up the next request. */
    private final ExecutorService threads = Executors.newCachedThreadPool(Parallel.daemons("request"));

    /** A handler that runs late is interrupted. A write that it has already sent may still land. */
    <T> T call(Callable<T> handler) {
        Future<T> result = threads.submit(handler);
        try {
            return result.get(LIMIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new CompletionException(e.getCause());
        } catch (TimeoutException | InterruptedException e) {
            result.cancel(true);
            throw new ExceededException();
        }
    }

    static final class ExceededException extends RuntimeException {}
}
