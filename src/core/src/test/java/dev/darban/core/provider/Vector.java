package dev.darban.core.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.http.Fetcher;
import dev.darban.core.http.Headers;
import dev.darban.core.settings.Secret;
import dev.darban.core.signature.Certificates;
import dev.darban.core.signature.Keyring;
import dev.darban.core.signature.Message;
import dev.darban.core.signature.Refusal;
import dev.darban.core.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A request that Darban did not sign: a vendor published it, or its own SDK signed or accepted it. Those of SNS and PayPal
 * are under a certificate that was made for these tests.
 *
 * @param signed a piece of the body that the signature covers
 */
record Vector(String provider, String origin, Secret secret, Instant at, Message message, String signed) {
    static final String CERTIFICATE = resource("certificate.pem");

    static List<Vector> all() {
        return resource("requests.jsonl")
                .lines()
                .map(Json::readTrusted)
                .map(Vector::of)
                .toList();
    }

    static List<Vector> of(String provider) {
        return all().stream().filter(vector -> vector.provider.equals(provider)).toList();
    }

    String body() {
        return new String(message.body(), UTF_8);
    }

    Message withBody(String body) {
        return new Message(message.url(), message.headers(), body.getBytes(UTF_8));
    }

    Optional<Refusal> refusal(Message request, Secret key, Instant now, Fetcher fetcher) {
        return Providers.named(provider)
                .orElseThrow()
                .authentication()
                .refusal(request, new Keyring(List.of(key), Optional.empty(), new Certificates(fetcher)), now);
    }

    Optional<Refusal> refusal(Message request) {
        return refusal(request, secret, at, url -> CERTIFICATE.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return provider + ", " + origin;
    }

    private static Vector of(JsonNode line) {
        Map<String, String> headers = new HashMap<>();
        line.path("headers").forEachEntry((name, value) -> headers.put(name, value.asText()));
        return new Vector(
                line.path("provider").asText(),
                line.path("origin").asText(),
                new Secret(line.path("secret").asText()),
                Instant.ofEpochSecond(line.path("at").asLong(0)),
                new Message(
                        line.path("url").asText(),
                        new Headers(headers),
                        line.path("body").asText().getBytes(UTF_8)),
                line.path("signed").asText());
    }

    private static String resource(String name) {
        try (InputStream file = Vector.class.getResourceAsStream("/vectors/" + name)) {
            return new String(file.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
