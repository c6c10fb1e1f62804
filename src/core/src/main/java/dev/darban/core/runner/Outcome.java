package dev.darban.core.runner;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;

/** How an attempt at a task ended. A result or reason is logged and quotes nobody's text; a detail is only stored. */
public sealed interface Outcome {
    <R> R accept(Visitor<R> visitor);

    /** Has a method for each outcome, so a new one that nobody handles does not compile. */
    interface Visitor<R> {
        R visit(Done done);

        R visit(Rewritten rewritten);

        R visit(Ignored ignored);

        R visit(Failed failed);

        R visit(Throttled throttled);

        R visit(PermanentFailure failure);

        R visit(Postponed postponed);
    }

    record Done(String result, String detail) implements Outcome {
        public Done(String result) {
            this(result, "");
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Done, and the job's later tasks get this payload. */
    record Rewritten(String result, JsonNode payload) implements Outcome {

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Ends the whole job. A replay asks the task again. */
    record Ignored(String reason) implements Outcome {

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Tried again after the back-off, and no sooner than {@code retryAfter}. */
    record Failed(String result, String detail, Duration retryAfter) implements Outcome {
        public Failed(String result, String detail) {
            this(result, detail, Duration.ZERO);
        }

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Refused for coming too fast, which is no fault of the event's and costs it no attempt. */
    record Throttled(String result, String detail, Duration retryAfter) implements Outcome {

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** No retry can help. */
    record PermanentFailure(String reason, String detail) implements Outcome {

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** Goes on later from {@code cursor}, without costing an attempt. */
    record Postponed(Duration delay, int cursor) implements Outcome {

        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }
}
