package dev.darban.local.lambda;

import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A function's instances. Each serves one event at a time, and as on Lambda the one that was used last goes first.
 * Lambda starts another as soon as all are busy. Here an event first waits as long as a start takes, which is next to
 * nothing for an executable and spares a small machine from starting many JVMs.
 */
public final class LocalFunction implements AutoCloseable {
    private static final Duration LONGEST_WAIT_BEFORE_SCALING = Duration.ofMillis(500);

    private final FunctionSpec spec;
    private final List<Instance> instances = new ArrayList<>();
    private final BlockingDeque<Instance> idle = new LinkedBlockingDeque<>();
    private final AtomicLong waitBeforeScalingNanos = new AtomicLong(LONGEST_WAIT_BEFORE_SCALING.toNanos());
    private final CompletableFuture<Instance> first;
    private boolean closed;

    public LocalFunction(FunctionSpec spec) {
        this.spec = spec;
        first = launch();
    }

    /** @throws IllegalStateException if the function exits instead of starting */
    public void awaitReady() {
        try {
            first.join();
        } catch (CompletionException e) {
            throw new IllegalStateException("the " + spec.name() + " did not start; its last lines say why", e);
        }
    }

    /** Empty if the invocation failed in any way. */
    public Optional<Buffer> invoke(Buffer event) throws InterruptedException {
        Instant giveUp = Instant.now().plus(spec.timeout()).plusSeconds(20);
        while (Instant.now().isBefore(giveUp) && isOpen()) {
            Instance instance = idle.pollFirst(waitBeforeScalingNanos.get(), TimeUnit.NANOSECONDS);
            if (instance == null) {
                grow();
            } else if (instance.process().isAlive()) {
                try {
                    return instance.invoke(event);
                } finally {
                    idle.addFirst(instance);
                }
            } else {
                grow();
            }
        }
        return Optional.empty();
    }

    /** The instances that are running. */
    public synchronized List<ProcessHandle> processes() {
        return instances.stream()
                .map(Instance::process)
                .filter(ProcessHandle::isAlive)
                .toList();
    }

    /** Ends every instance as {@code kill -9} does. New ones start on demand. */
    public synchronized void kill() {
        instances.forEach(Instance::close);
    }

    @Override
    public synchronized void close() {
        closed = true;
        kill();
    }

    private synchronized boolean isOpen() {
        return !closed;
    }

    private synchronized void grow() {
        instances.removeIf(instance -> !instance.process().isAlive());
        boolean noneStarting = instances.stream().allMatch(each -> each.ready().isDone());
        if (!closed && noneStarting && instances.size() < spec.maxInstances()) {
            var unused = launch();
        }
    }

    private synchronized CompletableFuture<Instance> launch() {
        long start = System.nanoTime();
        Instance instance = new Instance(spec);
        instances.add(instance);
        return instance.ready().thenApply(started -> {
            waitBeforeScalingNanos.accumulateAndGet(System.nanoTime() - start, Math::min);
            idle.addLast(started);
            return started;
        });
    }
}
