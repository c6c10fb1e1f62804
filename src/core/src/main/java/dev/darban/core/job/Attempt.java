package dev.darban.core.job;

import java.time.Instant;

/**
 * One line of a job's history.
 *
 * @param result such as {@code HTTP 500}
 * @param detail the start of the other side's answer: stored for the operator, and never logged
 */
public record Attempt(String task, Instant at, boolean succeeded, String result, String detail) {
    private static final int MAX_DETAIL = 200;

    public Attempt {
        detail = detail.codePoints()
                .limit(MAX_DETAIL)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
