package dev.darban.core.work;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;

/** How an attempt at a task ended. A result or reason is logged and quotes nobody's text; a detail is only stored. */
public sealed interface Outcome {

    record Done(String result, String detail) implements Outcome {
        public Done(String result) {
            this(result, "");
        }
    }

    /** Done, and the job's later tasks get this payload. */
    record Rewritten(String result, JsonNode payload) implements Outcome {}

    /** Ends the whole job. A replay asks the task again. */
    record Ignored(String reason) implements Outcome {}

    /** Tried again after the back-off, and no sooner than {@code retryAfter}. */
    record Failed(String result, String detail, Duration retryAfter) implements Outcome {
        public Failed(String result, String detail) {
            this(result, detail, Duration.ZERO);
        }
    }

    /** No retry can help. */
    record Hopeless(String reason) implements Outcome {}

    /** Goes on later from {@code place}, without costing an attempt. */
    record Postponed(Duration delay, int place) implements Outcome {}
}
