package dev.darban.cli.dev;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.cli.Deployment;
import dev.darban.cli.Failure;
import dev.darban.core.text.Json;
import dev.darban.local.aws.Endpoints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** What {@code darban dev} keeps: the table, its secrets, its logs, and where to find it while it runs. */
public record DataDirectory(Path path) {
    public static final Path DEFAULT = Path.of(".darban");

    private static final String RUNNING = "running.json";
    private static final String SECRETS = "secrets.json";

    /** Held until the process ends, however it ends. */
    FileLock lock() throws IOException {
        Files.createDirectories(
                path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        FileLock lock = FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)
                .tryLock();
        if (lock == null) {
            throw Failure.unreachable("another darban dev is using " + path + "; stop it, or give another --data");
        }
        return lock;
    }

    Map<String, String> secrets() {
        return read(SECRETS);
    }

    void keepSecrets(Map<String, String> secrets) {
        write(SECRETS, secrets);
    }

    public void announce(Endpoints endpoints, Map<String, String> outputs) {
        Map<String, String> running = new TreeMap<>(outputs);
        running.put("Pid", Long.toString(ProcessHandle.current().pid()));
        running.put("DynamoDb", endpoints.dynamoDb());
        running.put("Sqs", endpoints.sqs());
        running.put("SecretsManager", endpoints.secretsManager());
        write(RUNNING, running);
    }

    void withdraw() {
        write(RUNNING, Map.of());
    }

    public Deployment runningDeployment() {
        Map<String, String> running = read(RUNNING);
        if (Optional.ofNullable(running.get("Pid"))
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
                .isEmpty()) {
            throw Failure.unreachable(
                    "darban dev is not running with its data in " + path + "; start it, or give --data or --stack");
        }
        Function<String, String> url = name -> requireNonNull(running.get(name));
        return Deployment.at(
                new Endpoints(url.apply("DynamoDb"), url.apply("Sqs"), url.apply("SecretsManager")), running);
    }

    private Map<String, String> read(String name) {
        Path file = path.resolve(name);
        Map<String, String> texts = new TreeMap<>();
        try {
            Json.readTrusted(Files.exists(file) ? Files.readString(file) : "{}")
                    .forEachEntry((key, value) -> texts.put(key, value.asText()));
            return texts;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Replaces the file in one step, with one that only its owner can read. */
    private void write(String name, Map<String, String> texts) {
        ObjectNode json = Json.object();
        texts.forEach(json::put);
        try {
            Path next = Files.writeString(Files.createTempFile(path, name, ""), json.toPrettyString() + "\n");
            Files.move(next, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
