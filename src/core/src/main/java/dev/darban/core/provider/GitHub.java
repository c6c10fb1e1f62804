package dev.darban.core.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.signature.Encoding;
import dev.darban.core.signature.Field;
import dev.darban.core.signature.Scheme;
import dev.darban.core.text.Json;
import java.time.Instant;

final class GitHub extends SingleEvent {
    GitHub() {
        super(
                "github",
                Scheme.sha256(Field.header("X-Hub-Signature-256").after("sha256="), Encoding.HEX),
                Locator.inHeader("X-GitHub-Delivery"),
                Locator.inHeader("X-GitHub-Event"),
                "push");
    }

    @Override
    ObjectNode sampleBody(Instant now) {
        return Json.object()
                .put("ref", "refs/heads/main")
                .set("repository", Json.object().put("full_name", "example/shop"));
    }
}
