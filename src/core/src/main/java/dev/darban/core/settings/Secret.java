package dev.darban.core.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;

/** Opaque text that never prints and compares only in constant time. */
public final class Secret {
    private final String text;

    public Secret(String text) {
        this.text = text;
    }

    public String reveal() {
        return text;
    }

    /** Takes a time that depends only on the candidate's length. */
    public boolean matches(String candidate) {
        return MessageDigest.isEqual(candidate.getBytes(UTF_8), text.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "(secret)";
    }
}
