package dev.darban.core.destination;

import dev.darban.core.job.JobHeader;
import dev.darban.core.text.TypePatterns;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Which destinations exist, and which events each wants. */
public record Routing(Map<String, TypePatterns> wanted) {
    /**
     * A destination with types and no address exists, so that its events wait for it. A secret alone is no destination
     * yet: it is made before the URL is known.
     *
     * @param handlers the types that each Java handler asks for
     */
    public static Routing of(List<DestinationSettings> settings, Map<String, String> handlers) {
        Map<String, TypePatterns> wanted = new TreeMap<>();
        handlers.forEach((name, types) -> wanted.put(name, TypePatterns.parse(types)));
        for (DestinationSettings each : settings) {
            if (each.hasAddress() || each.types().isPresent()) {
                wanted.put(each.name(), each.types().orElse(TypePatterns.ALL));
            }
        }
        return new Routing(wanted);
    }

    public Set<String> names() {
        return wanted.keySet();
    }

    public List<String> wanting(JobHeader event) {
        return wanted.entrySet().stream()
                .filter(each -> each.getValue().matches(event.type()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
