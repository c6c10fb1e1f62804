package dev.darban.cli;

import static java.util.Objects.requireNonNullElse;

import dev.darban.core.http.NoAnswer;
import dev.darban.core.settings.InvalidSettingsException;
import dev.darban.core.telemetry.Faults;
import dev.darban.local.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.http.conn.HttpHostConnectException;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** Ends a command with a message that names the cause and the cure, and an exit code for scripts. */
public final class Failure extends RuntimeException {
    public static final int NO = 1;

    private static final int USAGE = 2;
    private static final int UNREACHABLE = 3;

    /** The services with a JSON protocol give these codes with the status 400. */
    private static final Pattern DENIED = Pattern.compile("AccessDenied|ExpiredToken|UnrecognizedClient|Signature");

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
        if (cause instanceof UncheckedIOException unchecked && unchecked.getCause() != null) {
            return from(unchecked.getCause());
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
        if (cause instanceof AccessDeniedException) {
            return unreachable("you have no permission for " + cause.getMessage());
        }
        if (cause instanceof SdkException aws) {
            return unreachable(describe(aws));
        }
        String message = cause instanceof IllegalStateException ? cause.getMessage() : Faults.message(cause);
        return unreachable(message == null || message.isEmpty() ? "an unexpected fault: " + cause : message);
    }

    /** Advises on credentials only where they can be the cause. */
    private static String describe(SdkException failure) {
        if (failure instanceof AwsServiceException answer && answer.awsErrorDetails() != null) {
            AwsErrorDetails error = answer.awsErrorDetails();
            boolean isDenied = answer.statusCode() == 403
                    || DENIED.matcher(String.valueOf(error.errorCode())).find();
            return "AWS answered: " + requireNonNullElse(error.errorMessage(), "HTTP " + answer.statusCode())
                    + (isDenied ? "; check your credentials and AWS_PROFILE" : "");
        }
        String message = String.valueOf(failure.getMessage());
        if (message.startsWith("Unable to load region")) {
            return "no AWS region is set; set AWS_REGION or AWS_PROFILE";
        }
        if (message.startsWith("Unable to load credentials")) {
            return "no AWS credentials were found; set AWS_PROFILE, or sign in again";
        }
        List<Throwable> causes = Faults.causes(failure);
        for (Throwable cause : causes) {
            if (cause instanceof HttpHostConnectException refused
                    && refused.getHost().getHostName().equals(Loopback.HOST)) {
                return NoAnswer.describe(cause, refused.getHost().toHostString())
                        + "; if darban dev has stopped, start it again";
            }
        }
        return causes.stream().anyMatch(IOException.class::isInstance)
                ? NoAnswer.describe(failure, "the stack") + " (" + Faults.message(failure) + ")"
                : "AWS: " + message;
    }

    int exitCode() {
        return exitCode;
    }
}
