package dev.darban.core.concurrent;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs blocking calls side by side and waits for all of them. A single call runs on the caller's thread. */
public final class Parallel {
    private Parallel() {}

    public static <T> void each(List<T> inputs, int threads, Consumer<T> action) {
        map(inputs, threads, input -> {
            action.accept(input);
            return input;
        });
    }

    public static <T, R> List<R> map(List<T> inputs, int threads, Function<T, R> action) {
        ExecutorService pool = Executors.newFixedThreadPool(threads, daemons("parallel"));
        try {
            return map(inputs, pool, action);
        } finally {
            pool.shutdown();
        }
    }

    /** The results keep the inputs' order. Once every call has ended, the first failure is thrown. */
    public static <T, R> List<R> map(List<T> inputs, ExecutorService pool, Function<T, R> action) {
        if (inputs.size() <= 1) {
            return inputs.stream().map(action).toList();
        }
        List<CompletableFuture<R>> calls = inputs.stream()
                .map(input -> CompletableFuture.supplyAsync(() -> action.apply(input), pool))
                .toList();
        join(CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new)));
        return calls.stream().map(CompletableFuture::join).toList();
    }

    /** Throws what the call itself threw. */
    public static <R> R join(CompletableFuture<R> call) {
        try {
            return call.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    public static ThreadFactory daemons(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
