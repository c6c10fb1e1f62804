package dev.darban.cli;

import dev.darban.core.settings.InvalidSettingsException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import software.amazon.awssdk.core.exception.SdkException;

/** Ends a command with a message that names the cause and the cure, and an exit code for scripts. */
public final class Failure extends RuntimeException {
    public static final int NO = 1;

    private static final int USAGE = 2;
    private static final int UNREACHABLE = 3;

    private final int exitCode;

    private Failure(String message, int exitCode) {
        super(message);
        this.exitCode = exitCode;
    }

    public static Failure no(String message) {
        return new Failure(message, NO);
    }

    public static Failure usage(String message) {
        return new Failure(message, USAGE);
    }

    public static Failure unreachable(String message) {
        return new Failure(message, UNREACHABLE);
    }

    public static Failure from(Exception cause) {
        if (cause instanceof Failure failure) {
            return failure;
        }
        if (cause instanceof InvalidSettingsException) {
            return usage(String.valueOf(cause.getMessage()));
        }
        if (cause instanceof NoSuchFileException) {
            return usage("there is no file " + cause.getMessage());
        }
        if (cause instanceof FileAlreadyExistsException) {
            return usage(cause.getMessage() + " exists; give another name");
        }
        if (cause instanceof SdkException) {
            return unreachable("AWS: " + cause.getMessage() + " Check your credentials, AWS_PROFILE and AWS_REGION.");
        }
        return unreachable(
                cause instanceof IllegalStateException ? String.valueOf(cause.getMessage()) : cause.toString());
    }

    int exitCode() {
        return exitCode;
    }
}
