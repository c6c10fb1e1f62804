package dev.darban.local.lambda;

import io.vertx.core.buffer.Buffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A function's instances. Each serves one event at a time, and more are started while events have to wait. */
public final class LocalFunction implements AutoCloseable {
    private static final long WAIT_BEFORE_SCALING_MILLIS = 500;

    private final FunctionSpec spec;
    private final List<Instance> instances = new ArrayList<>();
    private final BlockingQueue<Instance> idle = new LinkedBlockingQueue<>();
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
            Instance instance = idle.poll(WAIT_BEFORE_SCALING_MILLIS, TimeUnit.MILLISECONDS);
            if (instance == null) {
                grow();
            } else if (instance.process().isAlive()) {
                try {
                    return instance.invoke(event);
                } finally {
                    idle.add(instance);
                }
            } else {
                grow();
            }
        }
        return Optional.empty();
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
        Instance instance = new Instance(spec);
        instances.add(instance);
        return instance.ready().thenApply(started -> {
            idle.add(started);
            return started;
        });
    }
}
