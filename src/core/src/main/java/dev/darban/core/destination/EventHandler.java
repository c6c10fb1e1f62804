package dev.darban.core.destination;

/**
 * A destination written in Java. Add one to the worker as a CDI bean.
 *
 * <p>It is called from several threads at once, and may see an event again, under the same id, after a crash or a
 * replay. Throwing, or taking longer than its timeout, has the event retried.
 */
public interface EventHandler {
    /** Letters and digits. Outcomes are recorded under it, so it must not change while events are unfinished. */
    String name();

    /** Patterns such as {@code coinland.order.*}. {@code DARBAN_DESTINATIONS_<NAME>_TYPES} overrides them. */
    default String types() {
        return "*";
    }

    void handle(Event event) throws Exception;
}
