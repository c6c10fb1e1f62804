package dev.darban.core.job;

/** Names the tasks that send an event to a destination. They run once the job's other tasks are done. */
public final class Sends {
    private static final String PREFIX = "to:";

    private Sends() {}

    public static String task(String destination) {
        return PREFIX + destination;
    }

    public static boolean isSend(String task) {
        return task.startsWith(PREFIX);
    }

    /** A task's name as people read it: a send goes by its destination. */
    public static String label(String task) {
        return isSend(task) ? destination(task) : task;
    }

    /** A job's reason as people read it. Those that 0.1.0 stored name each send by its task. */
    public static String relabel(String reason) {
        return reason.replaceAll("(^|; )" + PREFIX + "(?=[a-z0-9]+: )", "$1");
    }

    public static String destination(String task) {
        return task.substring(PREFIX.length());
    }
}
