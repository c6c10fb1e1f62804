package dev.darban.core.destination;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.http.Outbound;
import dev.darban.core.settings.DestinationSettings;
import dev.darban.core.settings.TypePatterns;
import dev.darban.core.work.Backend;
import dev.darban.core.work.Outcome;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The destinations under the current settings, with the worker's Java handlers. */
public final class Destinations {
    private final Backend backend;
    private final Outbound outbound;
    private final SqsClient sqs;
    private final Map<String, Route> handlers = new TreeMap<>();
    private final Map<String, Bulkhead> bulkheads = new ConcurrentHashMap<>();

    public Destinations(Backend backend, Outbound outbound, SqsClient sqs, List<EventHandler> handlers) {
        this.backend = backend;
        this.outbound = outbound;
        this.sqs = sqs;
        ExecutorService threads = Executors.newCachedThreadPool(Parallel.daemons("handler"));
        for (EventHandler handler : handlers) {
            String name = handler.name().toLowerCase(Locale.ROOT);
            Route route = new Route(TypePatterns.parse(handler.types()), new HandlerDestination(handler, threads));
            if (!name.matches("[a-z0-9]+") || this.handlers.put(name, route) != null) {
                throw new IllegalArgumentException(
                        handler.getClass().getName() + " needs a name of its own, in letters and digits");
            }
        }
    }

    public Map<String, Destination> wanting(String type) {
        Map<String, Route> routes = new TreeMap<>(handlers);
        backend.settings()
                .get()
                .destinations()
                .forEach(each -> route(each).ifPresent(route -> routes.put(each.name(), route)));
        Map<String, Destination> wanting = new TreeMap<>();
        routes.forEach((name, route) -> {
            if (route.types().matches(type)) {
                Bulkhead bulkhead = bulkheads.computeIfAbsent(name, unused -> new Bulkhead());
                wanting.put(
                        name,
                        (label, event) ->
                                bulkhead.pass(() -> route.destination().send(label, event)));
            }
        });
        return wanting;
    }

    /**
     * A destination that is half set up fails its events by the missing name, so that they wait for it. A secret alone
     * is no destination yet: it is made before the URL is known.
     */
    private Optional<Route> route(DestinationSettings settings) {
        Optional<Destination> remote = settings.url()
                .<Destination>map(url -> new UrlDestination(settings, url, outbound, backend.clock()))
                .or(() -> settings.queueUrl().map(url -> new QueueDestination(sqs, url)));
        Route handler = handlers.get(settings.name());
        if (remote.isPresent()) {
            Destination destination =
                    handler == null ? remote.get() : broken(settings, "uses the name of a Java handler");
            return Optional.of(new Route(settings.types().orElse(TypePatterns.ALL), destination));
        }
        return settings.types()
                .map(types ->
                        new Route(types, handler == null ? broken(settings, "is not set") : handler.destination()));
    }

    private static Destination broken(DestinationSettings settings, String problem) {
        return (label, event) ->
                new Outcome.Failed(DestinationSettings.setting(settings.name(), "URL") + " " + problem, "");
    }

    private record Route(TypePatterns types, Destination destination) {}
}
