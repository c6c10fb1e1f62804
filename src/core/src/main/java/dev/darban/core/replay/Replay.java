package dev.darban.core.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.backlog.WaitingList;
import dev.darban.core.concurrent.Lazy;
import dev.darban.core.destination.DestinationStates;
import dev.darban.core.destination.Health;
import dev.darban.core.destination.Routing;
import dev.darban.core.event.Dispatch;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobKind;
import dev.darban.core.job.JobProgress;
import dev.darban.core.job.JobState;
import dev.darban.core.job.Jobs;
import dev.darban.core.job.Schedule;
import dev.darban.core.job.Sends;
import dev.darban.core.job.TaskState;
import dev.darban.core.queue.WorkQueue;
import dev.darban.core.table.Table;
import dev.darban.core.text.Expression;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gives a job fresh attempts, starting now and under the same id. */
public record Replay(Table table, Jobs jobs, WorkQueue queue, DestinationStates states, InstantSource clock) {
    /**
     * Where a replay goes. By default that is wherever the event is still owed.
     *
     * @param only these destinations alone, whether or not they have the event
     * @param again the destinations that get it although they have it
     * @param isNamed whether the operator gave the job's id, and so means it whatever a destination wants
     * @param routing asked only where a destination's wishes decide
     */
    public record Scope(Set<String> only, Predicate<String> again, boolean isNamed, Supplier<Routing> routing) {}

    private record Decision(Effect effect, List<String> tasks) {}

    public Effect preview(String id, Scope scope) {
        return jobs.find(id).map(job -> decide(job, scope).effect()).orElse(Effect.NOT_FOUND);
    }

    public Effect replay(String id, Scope scope) {
        Job before = jobs.find(id).orElse(null);
        if (before == null) {
            return Effect.NOT_FOUND;
        }
        Instant now = clock.instant();
        Optional<Job> after = jobs.update(
                before,
                job -> Optional.of(decide(job, scope))
                        .filter(decision -> decision.effect().isChange())
                        .map(decision -> job.pending(Schedule.at(now), "").with(replayed(job, decision, scope, now))));
        Effect effect = decide(before, scope).effect();
        if (after.isEmpty()) {
            return effect.isChange() ? Effect.BUSY : effect;
        }
        effect.destinations().forEach(name -> states.updateIfChanged(name, state -> state.with(Health::probedAtOnce)));
        queue.send(before.header());
        WaitingList.removeReleased(table, before, after.get());
        return effect;
    }

    /** An event that is named for a destination goes there whatever its filter says. */
    private static JobProgress replayed(Job job, Decision decision, Scope scope, Instant now) {
        JobProgress progress = job.progress().replayed(decision.tasks(), now);
        for (String task : scope.isNamed() && !scope.only().isEmpty() ? decision.tasks() : List.<String>of()) {
            progress = progress.with(task, progress.task(task).accepted());
        }
        return progress;
    }

    /** The worker asks a filter again, so one that fails here, or that cannot be asked yet, excludes nobody. */
    private List<String> wanting(Job job, Routing routing) {
        Supplier<JsonNode> event = Lazy.of(() -> Json.readTrusted(jobs.payload(job)));
        return routing.candidates(job.header()).stream()
                .filter(name -> {
                    try {
                        return !job.progress().isPrepared() || routing.passesFilter(name, event);
                    } catch (Expression.FailedException e) {
                        return true;
                    }
                })
                .toList();
    }

    private Decision decide(Job job, Scope scope) {
        JobProgress progress = job.progress();
        if (job.state() == JobState.PENDING && progress.tasks().isEmpty()) {
            // No worker has routed it yet, so all that it can need is another message.
            return new Decision(
                    scope.only().isEmpty() ? Effect.on(job, List.of(), clock.instant()) : Effect.BUSY, List.of());
        }
        List<String> sends = destinations(job, scope).stream().map(Sends::task).toList();
        List<String> first = progress.tasks().keySet().stream()
                .filter(name -> !Sends.isSend(name) && !progress.task(name).is(TaskState.DONE))
                .filter(name -> progress.task(name).state().isOwed() || scope.isNamed() || !sends.isEmpty())
                .toList();
        boolean isIgnoredForGood = JobKind.EVENT.owns(job.id())
                && !Dispatch.isDeliverable(job.header())
                && job.state() == JobState.IGNORED;
        if (isIgnoredForGood
                || job.header().isErased()
                || (sends.isEmpty() && (first.isEmpty() || !scope.only().isEmpty()))) {
            return new Decision(Effect.NOTHING, List.of());
        }
        List<String> tasks = Stream.concat(first.stream(), sends.stream()).toList();
        return new Decision(Effect.on(job, tasks, clock.instant()), tasks);
    }

    private List<String> destinations(Job job, Scope scope) {
        JobProgress progress = job.progress();
        List<String> routed = progress.destinations();
        if (!Dispatch.isDeliverable(job.header())) {
            return List.of();
        }
        if (!scope.only().isEmpty()) {
            return scope.only().stream()
                    .filter(name -> scope.isNamed()
                            || routed.contains(name)
                            || wanting(job, scope.routing().get()).contains(name))
                    .sorted()
                    .toList();
        }
        if (routed.isEmpty()) {
            return progress.unfinished(TaskState.DISCARDED).isEmpty()
                    ? wanting(job, scope.routing().get())
                    : List.of();
        }
        return routed.stream()
                .filter(name -> {
                    TaskState send = progress.task(Sends.task(name)).state();
                    return send.isOwed()
                            || (send == TaskState.DONE && scope.again().test(name));
                })
                .toList();
    }
}
