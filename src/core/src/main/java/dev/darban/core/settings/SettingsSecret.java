package dev.darban.core.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.text.Json;
import dev.darban.core.text.UnreadableException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

/** A Secrets Manager secret that holds settings as a JSON object keyed by their environment names. */
public record SettingsSecret(SecretsManagerClient client, String id) {

    public Map<String, String> read() {
        String json = requireNonNullElse(
                client.getSecretValue(request -> request.secretId(id)).secretString(), "");
        try {
            if (Json.read(json.getBytes(UTF_8)) instanceof ObjectNode object
                    && object.valueStream().allMatch(JsonNode::isValueNode)) {
                Map<String, String> values = new TreeMap<>();
                object.forEachEntry((name, value) -> values.put(name, value.isNull() ? "" : value.asText()));
                return values;
            }
            throw invalid("it has another shape");
        } catch (UnreadableException e) {
            throw invalid(String.valueOf(e.getMessage()));
        }
    }

    public void write(Map<String, String> values) {
        ObjectNode object = Json.object();
        values.forEach(object::put);
        client.putSecretValue(request -> request.secretId(id).secretString(Json.text(object)));
    }

    private static InvalidSettingsException invalid(String cause) {
        return new InvalidSettingsException(
                List.of(Settings.SECRET_ID + " must name a secret that holds a JSON object of strings, but " + cause));
    }
}
