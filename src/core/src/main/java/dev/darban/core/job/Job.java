package dev.darban.core.job;

import dev.darban.core.table.Blob;
import dev.darban.core.text.Instants;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A delivery, an event or an order check, as last read or written.
 *
 * @param reason why the job was ignored, died or is waiting; it quotes no payload, so it may be logged
 * @param schedule present exactly while the job is pending
 * @param expiry present exactly once the job is done or ignored, so that nothing else can expire
 * @param stamp the stored item's stamp, which fences the next write; empty if the job is not stored yet
 */
public record Job(
        JobHeader header,
        Blob payload,
        JobState state,
        String reason,
        Optional<Schedule> schedule,
        Optional<Instant> expiry,
        JobProgress progress,
        String stamp) {

    public static Job draft(JobHeader header, Blob payload, Instant due) {
        return new Job(
                header,
                payload,
                JobState.PENDING,
                "",
                Optional.of(Schedule.at(due)),
                Optional.empty(),
                JobProgress.NONE,
                "");
    }

    public String id() {
        return header.id();
    }

    public boolean isLeased(Instant now) {
        return schedule.filter(pending -> pending.isLeased(now)).isPresent();
    }

    /** How many runs in a row ended with no outcome, the one whose lease has just run out included. */
    public int interruptions() {
        return progress.interruptions() + (isClaimed() ? 1 : 0);
    }

    /** Whether a run has claimed the job and not recorded its outcome, though its lease may have run out. */
    public boolean isClaimed() {
        return schedule.flatMap(Schedule::leaseEnd).isPresent();
    }

    /** When the job last started afresh. */
    public Instant startedAt() {
        return progress.replayedAt().orElse(header.createdAt());
    }

    /**
     * The job in the state that its tasks add up to. One that is out of attempts stays pending, and due, until its dead
     * letter has been sent.
     */
    public Job concluded(String messageId, Instant now, Instant keptUntil) {
        List<TaskProgress> owed = progress.unfinished().stream()
                .map(progress::task)
                .filter(task -> task.state().isOwed())
                .toList();
        if (!owed.isEmpty()) {
            Optional<Instant> due = owed.stream()
                    .filter(task -> task.is(TaskState.OPEN) || progress.isOutOfAttempts())
                    .map(task -> task.is(TaskState.OPEN) ? Instants.latest(task.due(), now) : now)
                    .min(Comparator.naturalOrder());
            return pending(
                    due.map(at -> new Schedule(at, at, Optional.empty(), messageId))
                            .orElse(Schedule.WAITING),
                    progress.obstacles());
        }
        if (SendState.of(this).containsValue(SendState.DELIVERED)) {
            return done(keptUntil);
        }
        if (!progress.unfinished().isEmpty()) {
            return ignored("discarded", keptUntil);
        }
        return JobKind.EVENT.owns(id()) ? ignored("no destination wants " + header.type(), keptUntil) : done(keptUntil);
    }

    public Job pending(Schedule next, String why) {
        return new Job(header, payload, JobState.PENDING, why, Optional.of(next), Optional.empty(), progress, stamp);
    }

    public Job done(Instant keptUntil) {
        return new Job(header, payload, JobState.DONE, "", Optional.empty(), Optional.of(keptUntil), progress, stamp);
    }

    public Job ignored(String why, Instant keptUntil) {
        return new Job(
                header, payload, JobState.IGNORED, why, Optional.empty(), Optional.of(keptUntil), progress, stamp);
    }

    public Job dead(String why) {
        return new Job(header, payload, JobState.DEAD, why, Optional.empty(), Optional.empty(), progress, stamp);
    }

    public Job with(JobProgress changed) {
        return new Job(header, payload, state, reason, schedule, expiry, changed, stamp);
    }

    public Job with(Blob changed) {
        return new Job(header, changed, state, reason, schedule, expiry, progress, stamp);
    }

    /** The job with this in place of its content. Its id stays, so that a provider's retry is still a duplicate. */
    public Job erased(Blob remains, Instant now) {
        return new Job(header.erased(now), remains, state, reason, schedule, expiry, progress.withoutAnswers(), stamp);
    }

    /** For a job whose payload held somebody else's content too. */
    public Job redacted(Blob rest) {
        return with(rest).with(progress.withoutAnswers());
    }

    Job stamped(String stored) {
        return new Job(header, payload, state, reason, schedule, expiry, progress, stored);
    }
}
