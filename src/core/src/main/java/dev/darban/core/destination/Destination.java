package dev.darban.core.destination;

import dev.darban.core.job.JobHeader;
import dev.darban.core.runner.Outcome;

public interface Destination {
    Outcome send(JobHeader header, byte[] event);
}
