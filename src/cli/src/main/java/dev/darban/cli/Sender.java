package dev.darban.cli;

import dev.darban.core.settings.Source;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/** Signs and posts a body as a source's provider would. */
public record Sender(String apiUrl, Source source) {

    public HttpResponse<String> send(String id, byte[] body) {
        if (source.secrets().isEmpty()) {
            throw Failure.no("the source has no secret; set it with: darban secrets set "
                    + Source.setting(source.name(), "SECRET"));
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.put("Content-Type", "application/json");
        headers.putAll(source.provider().sampleHeaders(id));
        headers.putAll(source.provider()
                .scheme()
                .sign(id, Instant.now(), body, source.secrets().subList(0, 1)));
        return Http.call("POST", apiUrl + "/webhooks/" + source.name(), headers, body);
    }
}
