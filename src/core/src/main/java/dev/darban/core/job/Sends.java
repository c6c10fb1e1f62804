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

    public static String destination(String task) {
        return task.substring(PREFIX.length());
    }
}
