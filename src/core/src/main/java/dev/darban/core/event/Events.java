package dev.darban.core.event;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.provider.Fact;
import dev.darban.core.table.Aliases;
import dev.darban.core.telemetry.Log;
import dev.darban.core.text.Json;
import dev.darban.core.work.Backend;
import dev.darban.core.work.Job;
import dev.darban.core.work.Label;
import dev.darban.core.work.Runner;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Creates events, each once under its identity, however many deliveries report its fact. */
public final class Events {
    private final Backend backend;
    private final Runner runner;
    private final Dispatch dispatch;

    public Events(Backend backend, Runner runner, Dispatch dispatch) {
        this.backend = backend;
        this.runner = runner;
        this.dispatch = dispatch;
    }

    /** Creates the event and makes its first attempt now. */
    public void run(Fact fact, Label delivery, Instant deadline) {
        Job draft = draft(backend, fact, Origin.of(delivery));
        if (!runner.start(draft, dispatch, deadline)) {
            draft.label().describe(Log.step("event.duplicate")).write();
        }
    }

    /** Where events come from, and when they were learnt of. */
    public record Origin(String source, String correlationId, Instant createdAt) {
        static Origin of(Label delivery) {
            return new Origin(delivery.source(), delivery.correlationId(), delivery.createdAt());
        }
    }

    public void queue(Fact fact, Label delivery) {
        queue(backend, fact, Origin.of(delivery));
    }

    /** Creates the event unless it exists, and gives it a message, which an earlier attempt may not have lived to. */
    public static void queue(Backend backend, Fact fact, Origin origin) {
        Job draft = draft(backend, fact, origin);
        boolean created = backend.jobs().save(draft).isPresent();
        if (!created) {
            backend.jobs().list(draft.id(), origin.correlationId());
        }
        backend.queue().send(draft.id());
        draft.label()
                .describe(Log.step(created ? "event.queued" : "event.duplicate"))
                .write();
    }

    private static Job draft(Backend backend, Fact fact, Origin origin) {
        Label label = new Label(
                fact.eventId(origin.source()),
                origin.source(),
                fact.type(),
                origin.correlationId(),
                origin.createdAt(),
                Aliases.of(fact.aliases()),
                Dispatch.notes(fact.handling()));
        ObjectNode event = Json.object()
                .put("id", label.id())
                .put("type", label.type())
                .put(
                        "timestamp",
                        label.createdAt().truncatedTo(ChronoUnit.SECONDS).toString())
                .put("source", label.source())
                .put("correlation_id", label.correlationId());
        event.set("data", fact.data());
        event.set("context", fact.context());
        if (fact.handling() instanceof Fact.Handling.Merge merge) {
            event.putArray(Subjects.UPDATES)
                    .addAll(merge.updates().stream().map(SubjectUpdate::write).toList());
        } else if (fact.handling() instanceof Fact.Handling.Announce announce) {
            event.set("subject", announce.subject());
            event.put("stale", announce.stale());
        }
        return backend.jobs().draft(label, Json.bytes(event), backend.now());
    }
}
