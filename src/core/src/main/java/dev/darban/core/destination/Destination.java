package dev.darban.core.destination;

import dev.darban.core.work.Label;
import dev.darban.core.work.Outcome;
import java.time.Duration;

public interface Destination {
    /** Standard Webhooks recommends 15 to 30 seconds. */
    Duration TIMEOUT = Duration.ofSeconds(15);

    Outcome send(Label label, byte[] event);
}
