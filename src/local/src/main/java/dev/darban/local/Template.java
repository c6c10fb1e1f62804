package dev.darban.local;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** template.yaml as a tree. Every scalar is text, and {@code !Ref x} becomes <code>{"Ref": "x"}</code>. */
public record Template(JsonNode root) {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    public static Template read(Path file) {
        try (Reader yaml = Files.newBufferedReader(file)) {
            return new Template(tree(new Yaml().compose(yaml)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public JsonNode properties(String resource) {
        return root.required("Resources").required(resource).required("Properties");
    }

    public Duration timeout(String function) {
        return Duration.ofSeconds(properties(function).required("Timeout").asLong());
    }

    /** A copy with one property changed, for tests that cannot wait for the real timeouts. */
    public Template with(String resource, String property, int value) {
        Template copy = new Template(root.deepCopy());
        ((ObjectNode) copy.properties(resource)).put(property, Integer.toString(value));
        return copy;
    }

    private static JsonNode tree(Node node) {
        String tag = node.getTag().getValue();
        JsonNode value = untagged(node);
        return tag.startsWith("!") ? NODES.objectNode().set(tag.substring(1), value) : value;
    }

    private static JsonNode untagged(Node node) {
        if (node instanceof MappingNode mapping) {
            ObjectNode object = NODES.objectNode();
            mapping.getValue()
                    .forEach(pair -> object.set(tree(pair.getKeyNode()).asText(), tree(pair.getValueNode())));
            return object;
        }
        if (node instanceof SequenceNode sequence) {
            return NODES.arrayNode()
                    .addAll(sequence.getValue().stream().map(Template::tree).toList());
        }
        return NODES.textNode(((ScalarNode) node).getValue());
    }
}
