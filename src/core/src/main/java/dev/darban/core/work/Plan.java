package dev.darban.core.work;

import dev.darban.core.work.Tally.Standing;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job's tasks, read against its ledger. */
record Plan(List<List<Task>> stages) {

    /** Counts an attempt for each task that this run may reach. After a crash only one runs, to find the culprit. */
    Ledger start(Ledger ledger, Instant now) {
        Predicate<Task> ready = task -> ledger.tally(task.name()).is(Standing.OPEN)
                && !ledger.tally(task.name()).due().isAfter(now);
        Stream<Task> starting = ledger.interruptions() == 0
                ? stages.stream().flatMap(List::stream).filter(ready)
                : unfinished(ledger).stream()
                        .filter(ready)
                        .min(Comparator.comparingInt(
                                task -> ledger.tally(task.name()).attempts()))
                        .stream();
        Ledger started = ledger;
        for (Task task : starting.toList()) {
            started = started.with(task.name(), ledger.tally(task.name()).started());
        }
        return started;
    }

    boolean isDone(Ledger ledger) {
        return unfinished(ledger).isEmpty();
    }

    /** When the next task can run; empty if none can. */
    Optional<Instant> due(Ledger ledger) {
        return unfinished(ledger).stream()
                .map(task -> ledger.tally(task.name()))
                .filter(tally -> tally.is(Standing.OPEN))
                .map(Tally::due)
                .min(Comparator.naturalOrder());
    }

    /** The latest failure of each task that holds the job up. */
    String obstacles(Ledger ledger) {
        return unfinished(ledger).stream()
                .flatMap(task -> ledger.lastFailure(task.name()).stream())
                .collect(Collectors.joining("; "));
    }

    /** The tasks left in the first stage that has any. */
    private List<Task> unfinished(Ledger ledger) {
        return stages.stream()
                .map(stage -> stage.stream()
                        .filter(task -> !ledger.isDone(task.name()))
                        .toList())
                .filter(stage -> !stage.isEmpty())
                .findFirst()
                .orElse(List.of());
    }
}
