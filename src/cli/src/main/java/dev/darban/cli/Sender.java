package dev.darban.cli;

import dev.darban.core.provider.Source;
import dev.darban.core.settings.Secret;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Signs and posts a body as a source's provider would. */
public record Sender(String apiUrl, Source source) {

    public static List<Secret> secretsOf(Source source) {
        if (source.secrets().isEmpty()) {
            throw Failure.no("the source has no secret; set it with: darban secrets set " + source.name());
        }
        return source.secrets();
    }

    public HttpResponse<String> send(String id, byte[] body) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.put("Content-Type", "application/json");
        headers.putAll(source.provider().sampleHeaders(id));
        headers.putAll(source.provider()
                .scheme()
                .sign(id, Instant.now(), body, secretsOf(source).subList(0, 1)));
        return Http.call("POST", apiUrl + "/webhooks/" + source.name(), headers, body);
    }
}
