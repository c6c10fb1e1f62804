package dev.darban.cli.setup;

import dev.darban.cli.Deployment;
import dev.darban.cli.Failure;
import dev.darban.core.Settings;
import dev.darban.core.settings.LambdaFunction;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The settings in a deployment's two secrets, changed as one set. */
final class StoredSettings {

    private final Deployment deployment;
    private final Map<LambdaFunction, Map<String, String>> stored = new EnumMap<>(LambdaFunction.class);
    private final Map<String, String> changes = new TreeMap<>();

    StoredSettings(Deployment deployment) {
        this.deployment = deployment;
        Stream.of(LambdaFunction.values())
                .forEach(function ->
                        stored.put(function, deployment.secret(function).read()));
    }

    Map<String, String> values() {
        Map<String, String> values = new TreeMap<>();
        stored.values().forEach(values::putAll);
        values.putAll(changes);
        values.values().removeIf(String::isEmpty);
        return values;
    }

    Settings settings() {
        return deployment.settingsWith(values());
    }

    void put(String name, String value) {
        changes.put(name, value);
    }

    void remove(String name) {
        put(name, "");
    }

    /** Writes nothing unless the result is valid. Returns whether anything changed. */
    boolean save() {
        List<String> unknown =
                settings().unknownNames().stream().filter(changes::containsKey).toList();
        if (!unknown.isEmpty()) {
            throw Failure.usage(
                    "there is no setting " + String.join(", ", unknown) + "; docs/configuration.md lists them");
        }
        boolean changed = false;
        for (Map.Entry<LambdaFunction, Map<String, String>> secret : stored.entrySet()) {
            Map<String, String> next = new TreeMap<>(secret.getValue());
            changes.forEach((name, value) -> {
                if (value.isEmpty()) {
                    next.remove(name);
                } else if (secret.getKey().holds(name)) {
                    next.put(name, value);
                }
            });
            if (!next.equals(secret.getValue())) {
                deployment.secret(secret.getKey()).write(next);
                changed = true;
            }
        }
        return changed;
    }
}
