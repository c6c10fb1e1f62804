package dev.darban.core.destination;

import dev.darban.core.job.JobHeader;
import dev.darban.core.runner.Outcome;
import java.time.Duration;

public interface Destination {
    /** Standard Webhooks recommends 15 to 30 seconds. */
    Duration TIMEOUT = Duration.ofSeconds(15);

    Outcome send(JobHeader header, byte[] event);
}
