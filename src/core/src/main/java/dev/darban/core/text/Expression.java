package dev.darban.core.text;

import com.fasterxml.jackson.databind.JsonNode;
import io.burt.jmespath.JmesPathException;
import io.burt.jmespath.parser.ParseError;
import io.burt.jmespath.parser.ParseException;

/** A JMESPath expression. Numbers and text that it only passes on keep their spelling. */
public final class Expression {
    private static final int MAX_LENGTH = 4096;
    private static final ExactRuntime RUNTIME = new ExactRuntime();

    private final io.burt.jmespath.Expression<JsonNode> compiled;

    /** The message names a function and types, and quotes nothing of the value, so it may be logged. */
    public static final class FailedException extends Exception {
        private FailedException(String reason) {
            super(reason);
        }
    }

    private Expression(io.burt.jmespath.Expression<JsonNode> compiled) {
        this.compiled = compiled;
    }

    /** @throws IllegalArgumentException naming the position of the first mistake, from 1 */
    public static Expression parse(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("is longer than " + MAX_LENGTH + " characters");
        }
        try {
            return new Expression(RUNTIME.compile(text));
        } catch (ParseException e) {
            ParseError first = e.iterator().next();
            throw new IllegalArgumentException("is not JMESPath at character " + (first.position() + 1)
                    + (text.contains("\n") ? " of one of its lines: " : ": ")
                    + first.message().replaceFirst(" expecting .*", "")
                    + ". Text goes in 'single quotes', and a number in `backticks`");
        } catch (IllegalStateException | StackOverflowError e) {
            throw new IllegalArgumentException("is not JMESPath: a literal is not JSON, or it nests too deeply");
        }
    }

    public JsonNode apply(JsonNode value) throws FailedException {
        try {
            return compiled.search(value);
        } catch (JmesPathException e) {
            throw new FailedException(String.valueOf(e.getMessage()));
        } catch (NumberFormatException | ArithmeticException e) {
            throw new FailedException("a number is out of range");
        }
    }

    /** As JMESPath has it: all but null, false, and an empty string, list or object. */
    public boolean isTruthy(JsonNode value) throws FailedException {
        return RUNTIME.isTruthy(apply(value));
    }
}
