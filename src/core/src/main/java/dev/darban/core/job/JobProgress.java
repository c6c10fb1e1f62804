package dev.darban.core.job;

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
 * @param replays how often the job was replayed; a dead letter revives only the death that it reports
 * @param interruptions how many runs in a row ended with no outcome
 */
public record JobProgress(int replays, int interruptions, Map<String, TaskProgress> tasks, List<Attempt> history) {
    static final JobProgress NONE = new JobProgress(0, 0, Map.of(), List.of());
    private static final int MAX_HISTORY = 100;

    public TaskProgress task(String name) {
        return tasks.getOrDefault(name, TaskProgress.NEW);
    }

    public boolean isDone(String name) {
        return task(name).is(TaskState.DONE);
    }

    public JobProgress with(String name, TaskProgress task) {
        Map<String, TaskProgress> changed = new TreeMap<>(tasks);
        changed.put(name, task);
        return new JobProgress(replays, interruptions, changed, history);
    }

    public JobProgress noting(Attempt attempt) {
        List<Attempt> latest = Stream.concat(history.stream(), Stream.of(attempt))
                .skip(Math.max(0, history.size() + 1 - MAX_HISTORY))
                .toList();
        return new JobProgress(replays, interruptions, tasks, latest);
    }

    /** After a run that ended in order: the tasks that it never reached get their attempt back. */
    public JobProgress closed() {
        Map<String, TaskProgress> changed = new TreeMap<>(tasks);
        changed.replaceAll((name, task) -> task.is(TaskState.RUNNING) ? task.refunded() : task);
        return new JobProgress(replays, 0, changed, history);
    }

    /** After a run that died. The first death is free, because a neighbour may have caused it. */
    public JobProgress interrupted(Instant now, int maxAttempts) {
        JobProgress progress = new JobProgress(replays, interruptions + 1, tasks, history);
        for (String name : tasks.keySet()) {
            TaskProgress task = task(name);
            if (task.is(TaskState.RUNNING)) {
                TaskState next = task.attempts() < maxAttempts ? TaskState.OPEN : TaskState.GIVEN_UP;
                progress = progress.with(name, interruptions == 0 ? task.refunded() : task.as(next))
                        .noting(new Attempt(name, now, false, "the worker stopped before recording an outcome", ""));
            }
        }
        return progress;
    }

    /** Gives fresh attempts to every unfinished task, and to the finished ones that are to run again. */
    public JobProgress reopened(Predicate<String> again) {
        Map<String, TaskProgress> changed = new TreeMap<>(tasks);
        changed.replaceAll((name, task) -> task.is(TaskState.DONE) && !again.test(name) ? task : TaskProgress.NEW);
        return new JobProgress(replays + 1, 0, changed, history);
    }

    /** The latest failure of a task, as {@code task: result}. */
    public Optional<String> lastFailure(String name) {
        return history.stream()
                .filter(attempt -> attempt.task().equals(name) && !attempt.succeeded())
                .reduce((earlier, later) -> later)
                .map(attempt -> name + ": " + attempt.result());
    }
}
