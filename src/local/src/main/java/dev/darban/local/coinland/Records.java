package dev.darban.local.coinland;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The sandbox's sessions and payments, appended to a file so that they survive a restart. */
final class Records {
    private final Map<String, JsonObject> records = new HashMap<>();
    private final Path file;

    Records(Path file) {
        this.file = file;
        try {
            if (Files.exists(file)) {
                Files.readAllLines(file).stream()
                        .map(JsonObject::new)
                        .forEach(line -> records.put(line.getString("path"), line.getJsonObject("record")));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    synchronized Optional<JsonObject> find(String collection, String id) {
        return Optional.ofNullable(records.get(collection + "/" + id)).map(JsonObject::copy);
    }

    synchronized JsonObject save(String collection, JsonObject record) {
        String path = collection + "/" + record.getString("id");
        records.put(path, record.copy());
        try {
            Files.writeString(
                    file,
                    JsonObject.of("path", path, "record", record).encode() + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return record;
    }
}
