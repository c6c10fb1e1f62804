package dev.darban.cli.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.cli.Terminal;
import dev.darban.core.destination.DestinationSettings;
import dev.darban.core.job.Sends;
import dev.darban.core.settings.Secret;
import dev.darban.core.signature.KeyFormat;
import dev.darban.core.text.Ids;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import dev.darban.local.Loopback;
import io.vertx.core.http.HttpServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows what the functions do, one line a step, and keeps their JSON logs in the data directory. */
final class Feed {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneId.systemDefault());
    private static final List<String> SHOWN =
            List.of("source", "type", "id", "task", "result", "reason", "error", "message");

    private static final List<String> EACH_TICK =
            List.of("sweep.done", "backlog.swept", "orders.attention", "reconcile.age");

    private final Terminal terminal;

    Feed(Terminal terminal) {
        this.terminal = terminal;
    }

    Consumer<String> of(Path logFile) throws IOException {
        PrintWriter log = new PrintWriter(
                Files.newBufferedWriter(logFile, StandardOpenOption.CREATE, StandardOpenOption.APPEND), true);
        return line -> {
            if (EACH_TICK.stream().noneMatch(step -> line.contains("\"step\":\"" + step + "\""))) {
                log.println(line);
                describe(line).ifPresent(text -> terminal.line(TIME.format(Instant.now()) + "  " + text));
            }
        };
    }

    /** The destination that {@code darban dev} has when none is set: it prints each event. */
    Map<String, String> printingDestination() {
        Secret secret = KeyFormat.generate();
        String path = "/" + Ids.random();
        HttpServer server = Loopback.serve(
                0,
                request -> request.body().onSuccess(body -> {
                    boolean own = request.path().equals(path);
                    if (own) {
                        terminal.lines(Json.readTrusted(body.getBytes()).toPrettyString());
                    }
                    request.response().setStatusCode(own ? 204 : 404).end();
                }));
        return Map.of(
                DestinationSettings.setting("terminal", "URL"),
                Loopback.url(server.actualPort()) + path,
                DestinationSettings.setting("terminal", "SECRET"),
                secret.reveal());
    }

    private static String shown(String field, String value) {
        return field.equals("task") ? Sends.label(value) : value;
    }

    private static Optional<String> describe(String line) {
        JsonNode json;
        try {
            json = Json.read(line.getBytes(UTF_8));
        } catch (UnreadableException plainText) {
            return Optional.of(line);
        }
        String step = json.path("step").asText(json.path("level").asText());
        boolean delivered =
                step.equals("task.done") && Sends.isSend(json.path("task").asText());
        boolean idleRound =
                step.startsWith("reconcile.") && json.path("checked").asLong(0) == 0;
        if (idleRound || (step.equals("task.done") && !delivered)) {
            return Optional.empty();
        }
        String about = json.has("id") ? "" : json.path("correlation_id").asText();
        return Optional.of(Stream.concat(
                        Stream.of(delivered ? "delivered" : step, about),
                        SHOWN.stream()
                                .map(field -> shown(field, json.path(field).asText())))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("  ")));
    }
}
