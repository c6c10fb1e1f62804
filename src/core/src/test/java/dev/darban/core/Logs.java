package dev.darban.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

public final class Logs {
    private Logs() {}

    /** The lines that the action logs, each of which must be JSON. */
    public static List<JsonNode> of(Runnable action) {
        PrintStream original = System.out;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setOut(new PrintStream(captured, true, UTF_8));
        try {
            action.run();
        } finally {
            System.setOut(original);
        }
        return captured.toString(UTF_8).lines().map(Json::readTrusted).toList();
    }
}
