package dev.darban.core.telemetry;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.text.Json;
import java.util.Arrays;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * One step, written as one line of bare JSON on standard output, where CloudWatch also reads embedded metrics. Callers
 * pass ids, names and reasons, and never a body, a secret or a token.
 */
public final class Log {
    private final ObjectNode line = Json.object();

    private Log(String level, String step) {
        line.put("level", level).put("step", step);
    }

    public static Log step(String step) {
        return new Log("INFO", step);
    }

    public static Log warning(String step) {
        return new Log("WARN", step);
    }

    /** Only AWS's messages are logged: any other exception's may quote a payload. */
    public static Log error(String step, Throwable cause) {
        Log log = new Log("ERROR", step).with("error", cause.getClass().getName());
        Stream.of(cause.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.darban"))
                .findFirst()
                .ifPresent(frame -> log.with("thrown_at", frame.toString()));
        return cause instanceof SdkException ? log.with("message", String.valueOf(cause.getMessage())) : log;
    }

    public Log correlated(String correlationId) {
        return with("correlation_id", correlationId);
    }

    public Log with(String field, String value) {
        line.put(field, value);
        return this;
    }

    public Log with(String field, long value) {
        line.put(field, value);
        return this;
    }

    public Log count(Metric metric) {
        return measure(metric, 1);
    }

    /** Also counts under one of the line's fields, whose values must come from a small fixed set. */
    public Log countBy(Metric metric, String field) {
        count(metric);
        line.withArray("/_aws/CloudWatchMetrics/0/Dimensions")
                .addArray()
                .add("FunctionName")
                .add(field);
        return this;
    }

    public Log measure(Metric metric, long value) {
        ObjectNode aws = line.withObjectProperty("_aws").put("Timestamp", System.currentTimeMillis());
        ObjectNode directive =
                aws.withArrayProperty("CloudWatchMetrics").addObject().put("Namespace", "Darban");
        directive.putArray("Dimensions").addArray().add("FunctionName");
        directive.putArray("Metrics").addObject().put("Name", metric.title()).put("Unit", metric.unit());
        return with("FunctionName", requireNonNullElse(System.getenv("AWS_LAMBDA_FUNCTION_NAME"), "darban"))
                .with(metric.title(), value);
    }

    public void write() {
        byte[] json = Json.bytes(line);
        byte[] terminated = Arrays.copyOf(json, json.length + 1);
        terminated[json.length] = '\n';
        System.out.writeBytes(terminated);
        System.out.flush();
    }
}
