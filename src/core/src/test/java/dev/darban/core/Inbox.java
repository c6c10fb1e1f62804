package dev.darban.core;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.destination.Event;
import dev.darban.core.destination.EventHandler;
import dev.darban.core.text.Json;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;

/** A Java handler that keeps what it is given. */
public final class Inbox implements EventHandler {
    private final Queue<JsonNode> events = new ConcurrentLinkedQueue<>();
    public volatile Predicate<Event> refuses = event -> false;

    @Override
    public String name() {
        return "inbox";
    }

    @Override
    public void handle(Event event) {
        if (refuses.test(event)) {
            throw new IllegalStateException("refused");
        }
        events.add(Json.readTrusted(Json.bytes(event.json())));
    }

    public List<JsonNode> events() {
        return List.copyOf(events);
    }

    public List<String> typesSeen() {
        return events.stream().map(event -> event.path("type").asText()).toList();
    }

    public List<JsonNode> ofType(String type) {
        return events.stream()
                .filter(event -> event.path("type").asText().equals(type))
                .toList();
    }
}
