package dev.darban.core.event;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.destination.Event;
import dev.darban.core.job.Job;
import dev.darban.core.job.JobHeader;
import dev.darban.core.job.Jobs;
import dev.darban.core.provider.Fact;
import dev.darban.core.queue.WorkQueue;
import dev.darban.core.subject.Subjects;
import dev.darban.core.table.Aliases;
import dev.darban.core.telemetry.Log;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.time.InstantSource;

/** Creates events, each once under its identity, however many deliveries report its fact. */
public record Events(Jobs jobs, WorkQueue queue, InstantSource clock) {
    /** Where events come from, and when they were learnt of. */
    public record Origin(String source, String correlationId, Instant createdAt) {
        public static Origin of(JobHeader delivery) {
            return new Origin(delivery.source(), delivery.correlationId(), delivery.createdAt());
        }
    }

    /** Creates the event unless it exists, and gives it a message, which an earlier attempt may not have lived to. */
    public void enqueue(Job draft) {
        boolean created = jobs.save(draft).isPresent();
        if (!created) {
            jobs.ensureIndexed(draft.id(), draft.header().correlationId());
        }
        queue.send(draft.header());
        draft.header()
                .describe(Log.step(created ? "event.queued" : "event.duplicate"))
                .write();
    }

    /** The fact's event, ready to be saved. */
    public Job draft(Fact fact, Origin origin) {
        JobHeader header = new JobHeader(
                fact.eventId(origin.source()),
                origin.source(),
                fact.type(),
                origin.correlationId(),
                origin.createdAt(),
                Aliases.of(fact.aliases()),
                Dispatch.notes(fact.handling()));
        ObjectNode event = Event.envelope(header);
        event.set("data", fact.data());
        event.set("context", fact.context());
        if (fact.handling() instanceof Fact.Handling.Merge merge) {
            Subjects.attach(merge.updates(), event);
        } else if (fact.handling() instanceof Fact.Handling.Announce announce) {
            event.set("subject", announce.subject());
            event.put("stale", announce.stale());
        }
        return jobs.draft(header, Json.bytes(event), clock.instant());
    }
}
