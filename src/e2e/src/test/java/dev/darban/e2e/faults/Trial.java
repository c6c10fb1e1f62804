package dev.darban.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.darban.e2e.harness.Built;
import dev.darban.e2e.harness.Call;
import dev.darban.e2e.harness.Callers;
import dev.darban.e2e.harness.Counts;
import dev.darban.e2e.harness.Fault;
import dev.darban.e2e.harness.Stack;
import dev.darban.e2e.harness.Webhook;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;

/** Walks one path once for each outside call that it makes and each way in which that call can fail. */
final class Trial implements AutoCloseable {
    static final List<Fault> WAYS = List.of(Fault.REFUSED, Fault.REPLY_LOST, Fault.REPORTED_AS_FAILED, Fault.KILLED);

    final Stack stack;
    final Callers callers;
    final Crank crank;
    final Set<String> expected = new HashSet<>();
    final Set<String> acknowledgedButNotQueued = new TreeSet<>();
    private int cases;

    /** A call's kind, and which call of that kind it is. */
    record Spot(String kind, int turn) {}

    Trial(int attempts) {
        stack = Stack.local(plan -> plan.settings.putAll(
                Map.of("DARBAN_SWEEP_AFTER", "1ms", "DARBAN_RETRY_MAX_ATTEMPTS", Integer.toString(attempts))));
        callers = stack.callers();
        crank = new Crank(stack);
    }

    void send(Webhook webhook) {
        String id = callers.send(webhook);
        expected.addAll(webhook.facts());
        if (stack.proxy.calls.stream()
                .noneMatch(call -> call.body().path("MessageBody").asText().contains(id))) {
            acknowledgedButNotQueued.add(id);
        }
    }

    /** Returns the number of faults. Of the queries that read a lane's shards side by side, one stands for all. */
    int failEachCall(Walk walk, Predicate<Call> concerned, List<Fault> ways) {
        walk(walk, call -> Fault.NONE);
        Set<Spot> spots = Collections.synchronizedSet(new LinkedHashSet<>());
        walk(walk, spotting(concerned, spot -> {
            spots.add(spot);
            return Fault.NONE;
        }));
        spots.removeIf(spot -> spot.kind().contains("Query") && spot.turn() > 1);
        int faults = 0;
        for (Spot spot : spots) {
            for (Fault way :
                    ways.stream().filter(way -> isWorthTrying(spot, way)).toList()) {
                faults++;
                AtomicBoolean struck = new AtomicBoolean();
                for (int tries = 0; tries < 3 && !struck.get(); tries++) {
                    walk(
                            walk,
                            spotting(concerned, met -> met.equals(spot) && !struck.getAndSet(true) ? way : Fault.NONE));
                }
                assertThat(struck).as("%s at %s", way, spot).isTrue();
            }
        }
        return faults;
    }

    /** Lets the queue and the schedule finish what the faults have left. */
    Counts recover() {
        stack.proxy.faults = call -> Fault.NONE;
        crank.letGo();
        stack.connect(Duration.ofSeconds(1));
        stack.awaitRest();
        return Counts.of(expected, stack.world);
    }

    /** A kill at a read of the table leaves what a kill at the call before it does, and a JVM is slow to restart. */
    private static boolean isWorthTrying(Spot spot, Fault way) {
        return Built.IS_NATIVE || way != Fault.KILLED || !spot.kind().matches("\\w+ (GetItem|Query) .*");
    }

    private void walk(Walk walk, Function<Call, Fault> faults) {
        stack.proxy.calls.clear();
        stack.proxy.faults = faults;
        crank.startCase();
        walk.once(this, "case" + ++cases);
    }

    private static Function<Call, Fault> spotting(Predicate<Call> concerned, Function<Spot, Fault> decide) {
        Map<String, Integer> turns = new ConcurrentHashMap<>();
        return call -> concerned.test(call)
                ? decide.apply(new Spot(call.kind(), turns.merge(call.kind(), 1, Integer::sum)))
                : Fault.NONE;
    }

    @Override
    public void close() {
        stack.close();
    }
}
