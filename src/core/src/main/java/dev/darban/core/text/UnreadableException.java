package dev.darban.core.text;

/** Input that no retry can read. The message quotes none of the input, so it may be logged. */
public final class UnreadableException extends Exception {
    public UnreadableException(String reason) {
        super(reason);
    }
}
