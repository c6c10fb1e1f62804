package dev.darban.core.runner;

import dev.darban.core.job.JobHeader;
import java.util.List;

/** What one kind of job consists of. */
public interface Planner {
    /** The job's tasks under today's settings, in stages. A stage's tasks run side by side, once the stage before is done. */
    List<List<Task>> stages(JobHeader header);
}
