package dev.darban.core.destination;

import dev.darban.core.table.Item;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What the table knows of a destination, whether or not it is still in the settings.
 *
 * @param handlerTypes the types that a Java handler of this name asks for, which only the worker can know; else empty
 * @param isStored false until the first write
 */
public record DestinationState(
        String name,
        Health health,
        Optional<Instant> pausedAt,
        Instant resumedAt,
        String handlerTypes,
        boolean isStored) {

    static DestinationState unknown(String name) {
        return new DestinationState(name, Health.GOOD, Optional.empty(), Instant.EPOCH, "", false);
    }

    public boolean isPaused() {
        return pausedAt.isPresent();
    }

    public boolean takesDirectSends() {
        return !isPaused() && !health.isFailing() && !health.strained();
    }

    public String label() {
        return isPaused() ? "paused" : health.isFailing() ? "failing" : "healthy";
    }

    public DestinationState with(UnaryOperator<Health> change) {
        return new DestinationState(name, change.apply(health), pausedAt, resumedAt, handlerTypes, isStored);
    }

    public DestinationState paused(Instant now) {
        return new DestinationState(name, health, Optional.of(pausedAt.orElse(now)), resumedAt, handlerTypes, isStored);
    }

    /** Forgets that it was failing, so that time spent paused never counts against an event. */
    public DestinationState resumed(Instant now) {
        return new DestinationState(
                name, health.answered().probedAtOnce(), Optional.empty(), now, handlerTypes, isStored);
    }

    public DestinationState withHandler(String types) {
        return new DestinationState(name, health, pausedAt, resumedAt, types, isStored);
    }

    /** A destination must be stored before anything waits for it, so that the schedule finds its list. */
    public DestinationState stored() {
        return new DestinationState(name, health, pausedAt, resumedAt, handlerTypes, true);
    }

    static DestinationState read(Item item) {
        Health health = new Health(
                item.optionalTime("failing"),
                item.text("failedEvents").lines().toList(),
                (int) item.number("probes"),
                item.time("notBefore"),
                item.number("strained") == 1,
                item.text("error"),
                item.time("errorAt"));
        return new DestinationState(
                item.text("name"),
                health,
                item.optionalTime("paused"),
                item.time("resumed"),
                item.text("handler"),
                true);
    }

    Item addTo(Item item) {
        return item.put("name", name)
                .put("failing", health.failingSince())
                .put("failedEvents", String.join("\n", health.failedEvents()))
                .put("probes", health.failedProbes())
                .put("notBefore", health.notBefore())
                .put("strained", health.strained() ? 1 : 0)
                .put("error", health.lastError())
                .put("errorAt", health.lastErrorAt())
                .put("paused", pausedAt)
                .put("resumed", resumedAt)
                .put("handler", handlerTypes);
    }
}
