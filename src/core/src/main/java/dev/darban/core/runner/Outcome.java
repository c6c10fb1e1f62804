package dev.darban.core.runner;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;

/** How an attempt at a task ended. A result or reason is logged and quotes nobody's text; a detail is only stored. */
public sealed interface Outcome {
    void accept(Visitor visitor);

    /** Has a method for each outcome, so a new one that nobody handles does not compile. */
    interface Visitor {
        void visit(Done done);

        void visit(Rewritten rewritten);

        void visit(Ignored ignored);

        void visit(Failed failed);

        void visit(PermanentFailure failure);

        void visit(Postponed postponed);
    }

    record Done(String result, String detail) implements Outcome {
        public Done(String result) {
            this(result, "");
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Done, and the job's later tasks get this payload. */
    record Rewritten(String result, JsonNode payload) implements Outcome {

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Ends the whole job. A replay asks the task again. */
    record Ignored(String reason) implements Outcome {

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Tried again after the back-off, and no sooner than {@code retryAfter}. */
    record Failed(String result, String detail, Duration retryAfter) implements Outcome {
        public Failed(String result, String detail) {
            this(result, detail, Duration.ZERO);
        }

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** No retry can help. */
    record PermanentFailure(String reason) implements Outcome {

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Goes on later from {@code cursor}, without costing an attempt. */
    record Postponed(Duration delay, int cursor) implements Outcome {

        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }
}
