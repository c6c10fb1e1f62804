package dev.darban.core.destination;

import dev.darban.core.runner.Outcome;

/**
 * A destination under one reading of the settings.
 *
 * @param isBroken whether its settings make every send fail, as when it has vanished from them
 */
public record Recipient(String name, Destination destination, SendPolicy policy, boolean isBroken) {
    static Recipient broken(String name, String problem, SendPolicy policy) {
        return new Recipient(name, (header, event) -> new Outcome.Failed(problem, ""), policy, true);
    }
}
