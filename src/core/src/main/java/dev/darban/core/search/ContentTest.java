package dev.darban.core.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** A condition on what an event says. It is called from several threads at once. */
public interface ContentTest {
    boolean matches(JsonNode event);

    /** For a delivery that has not become events, which can only be searched as text. */
    default boolean matchesRaw(String body) {
        return false;
    }

    /** A test for further events, if those that matched have shown that there may be some. */
    default Optional<ContentTest> followUp() {
        return Optional.empty();
    }
}
