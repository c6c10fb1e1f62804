package dev.darban.core.concurrent;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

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

    /** Keeps the inputs' order, and reads only this many of them ahead of the result's reader. */
    public static <T, R> Stream<R> mapAhead(Stream<T> inputs, int ahead, Function<T, R> action) {
        Iterator<T> rest = inputs.iterator();
        Queue<CompletableFuture<R>> calls = new ArrayDeque<>();
        // Its threads end by themselves once idle, so a stream that is never finished leaves none behind.
        ExecutorService pool = Executors.newCachedThreadPool(daemons("ahead"));
        return Stream.generate(() -> {
                    while (calls.size() < ahead && rest.hasNext()) {
                        T input = rest.next();
                        calls.add(CompletableFuture.supplyAsync(() -> action.apply(input), pool));
                    }
                    return Optional.ofNullable(calls.poll());
                })
                .takeWhile(Optional::isPresent)
                .map(call -> join(call.orElseThrow()));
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
