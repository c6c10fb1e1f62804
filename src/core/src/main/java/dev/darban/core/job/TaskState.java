package dev.darban.core.job;

public enum TaskState {
    OPEN,
    RUNNING,
    DONE,
    GIVEN_UP
}
