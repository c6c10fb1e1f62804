package dev.darban.core.job;

import dev.darban.core.table.Blob;
import java.time.Instant;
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
        return progress.interruptions() + (schedule.flatMap(Schedule::leaseEnd).isPresent() ? 1 : 0);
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

    Job with(Blob changed) {
        return new Job(header, changed, state, reason, schedule, expiry, progress, stamp);
    }

    Job stamped(String stored) {
        return new Job(header, payload, state, reason, schedule, expiry, progress, stored);
    }
}
