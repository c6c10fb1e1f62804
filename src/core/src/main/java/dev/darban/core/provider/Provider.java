package dev.darban.core.provider;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.http.Headers;
import dev.darban.core.settings.Secret;
import dev.darban.core.signature.Scheme;
import dev.darban.core.text.UnreadableException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A kind of sender. */
public interface Provider {
    String name();

    Scheme scheme();

    /** The types of its events. One that ends in a star stands for whatever the sender makes up there. */
    default List<String> types() {
        return List.of(name() + ".*");
    }

    /** The status for a delivery that is stored, or was already. */
    default int acceptedStatus() {
        return 200;
    }

    /** The status for a bad signature, time or header. */
    default int refusedStatus() {
        return 401;
    }

    /** What is kept from the headers. Requests with equal notes and equal bodies are one delivery. */
    default Map<String, String> notes(Headers headers) {
        return Map.of();
    }

    /** Whether two requests with this very body may be two facts. Each is then a delivery of its own. */
    default boolean mayRecur(byte[] body) {
        return false;
    }

    /** Answers a GET, for a provider that checks its endpoint that way. */
    default Optional<Handshake> handshake() {
        return Optional.empty();
    }

    /** The text to answer a signed POST with, if the provider is only checking its endpoint. */
    default Optional<String> challenge(byte[] verifiedBody) {
        return Optional.empty();
    }

    /** The same facts in the same order for the same delivery, since a split resumes by position. */
    List<Fact> split(Delivery delivery) throws UnreadableException;

    /** A body such as the provider sends, about something with this id. */
    JsonNode sample(String id, Instant now);

    /** The unsigned headers that the provider sends with a body. */
    default Map<String, String> sampleHeaders(String id) {
        return Map.of();
    }

    interface Handshake {
        /** The text to answer with; empty if the query is refused. */
        Optional<String> answer(Map<String, List<String>> query, Secret verifyToken);
    }
}
