package dev.darban.core.runner;

import dev.darban.core.job.JobProgress;
import dev.darban.core.job.TaskProgress;
import dev.darban.core.job.TaskState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job's tasks, read against its progress. */
record Plan(List<List<Task>> stages) {

    /** Counts an attempt for each task that this run may reach. After a crash only one runs, to find the culprit. */
    JobProgress start(JobProgress progress, Instant now) {
        Predicate<Task> ready = task -> progress.task(task.name()).is(TaskState.OPEN)
                && !progress.task(task.name()).due().isAfter(now);
        Stream<Task> starting = progress.interruptions() == 0
                ? stages.stream().flatMap(List::stream).filter(ready)
                : unfinished(progress).stream()
                        .filter(ready)
                        .min(Comparator.comparingInt(
                                task -> progress.task(task.name()).attempts()))
                        .stream();
        JobProgress started = progress;
        for (Task task : starting.toList()) {
            started = started.with(task.name(), progress.task(task.name()).started());
        }
        return started;
    }

    boolean isDone(JobProgress progress) {
        return unfinished(progress).isEmpty();
    }

    /** When the next task can run; empty if none can. */
    Optional<Instant> due(JobProgress progress) {
        return unfinished(progress).stream()
                .map(task -> progress.task(task.name()))
                .filter(task -> task.is(TaskState.OPEN))
                .map(TaskProgress::due)
                .min(Comparator.naturalOrder());
    }

    /** The latest failure of each task that holds the job up. */
    String obstacles(JobProgress progress) {
        return unfinished(progress).stream()
                .flatMap(task -> progress.lastFailure(task.name()).stream())
                .collect(Collectors.joining("; "));
    }

    /** The tasks left in the first stage that has any. */
    private List<Task> unfinished(JobProgress progress) {
        return stages.stream()
                .map(stage -> stage.stream()
                        .filter(task -> !progress.isDone(task.name()))
                        .toList())
                .filter(stage -> !stage.isEmpty())
                .findFirst()
                .orElse(List.of());
    }
}
