package dev.darban.core.work;

import dev.darban.core.work.Tally.Standing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What has been tried for a job.
 *
 * @param round how often the job was replayed; a dead letter revives only the round that it reports
 * @param interruptions how many runs in a row ended with no outcome
 */
public record Ledger(int round, int interruptions, Map<String, Tally> tallies, List<Attempt> history) {
    static final Ledger EMPTY = new Ledger(0, 0, Map.of(), List.of());

    private static final int MAX_HISTORY = 100;

    public Tally tally(String task) {
        return tallies.getOrDefault(task, Tally.NEW);
    }

    public boolean isDone(String task) {
        return tally(task).is(Standing.DONE);
    }

    Ledger with(String task, Tally tally) {
        Map<String, Tally> changed = new TreeMap<>(tallies);
        changed.put(task, tally);
        return new Ledger(round, interruptions, changed, history);
    }

    Ledger noting(Attempt attempt) {
        List<Attempt> latest = Stream.concat(history.stream(), Stream.of(attempt))
                .skip(Math.max(0, history.size() + 1 - MAX_HISTORY))
                .toList();
        return new Ledger(round, interruptions, tallies, latest);
    }

    /** After a run that ended in order: the tasks that it never reached get their attempt back. */
    Ledger closed() {
        Map<String, Tally> changed = new TreeMap<>(tallies);
        changed.replaceAll((task, tally) -> tally.is(Standing.RUNNING) ? tally.refunded() : tally);
        return new Ledger(round, 0, changed, history);
    }

    /** After a run that died. The first death is free, because a neighbour may have caused it. */
    Ledger interrupted(Instant now, int maxAttempts) {
        Ledger ledger = new Ledger(round, interruptions + 1, tallies, history);
        for (String task : tallies.keySet()) {
            Tally tally = tally(task);
            if (tally.is(Standing.RUNNING)) {
                Standing next = tally.attempts() < maxAttempts ? Standing.OPEN : Standing.GIVEN_UP;
                ledger = ledger.with(task, interruptions == 0 ? tally.refunded() : tally.as(next))
                        .noting(new Attempt(task, now, false, "the worker stopped before recording an outcome", ""));
            }
        }
        return ledger;
    }

    /** Gives fresh attempts to every unfinished task, and to the finished ones that are to run again. */
    Ledger reopened(Predicate<String> again) {
        Map<String, Tally> changed = new TreeMap<>(tallies);
        changed.replaceAll((task, tally) -> tally.is(Standing.DONE) && !again.test(task) ? tally : Tally.NEW);
        return new Ledger(round + 1, 0, changed, history);
    }

    /** The latest failure of a task, as {@code task: result}. */
    Optional<String> lastFailure(String task) {
        return history.stream()
                .filter(attempt -> attempt.task().equals(task) && !attempt.succeeded())
                .reduce((earlier, later) -> later)
                .map(attempt -> task + ": " + attempt.result());
    }
}
