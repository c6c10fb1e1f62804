package dev.darban.core.destination;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.http.Outbound;
import dev.darban.core.runner.Outcome;
import dev.darban.core.text.TypePatterns;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The destinations under the current settings, with the worker's Java handlers. */
public final class Destinations {
    private final Supplier<List<DestinationSettings>> configured;
    private final InstantSource clock;
    private final Outbound outbound;
    private final SqsClient sqs;
    private final Map<String, Route> handlers = new TreeMap<>();
    private final Map<String, Bulkhead> bulkheads = new ConcurrentHashMap<>();

    public Destinations(
            Supplier<List<DestinationSettings>> configured,
            List<EventHandler> handlers,
            Outbound outbound,
            SqsClient sqs,
            InstantSource clock) {
        this.configured = configured;
        this.clock = clock;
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
        configured.get().forEach(each -> route(each).ifPresent(route -> routes.put(each.name(), route)));
        Map<String, Destination> wanting = new TreeMap<>();
        routes.forEach((name, route) -> {
            if (route.types().matches(type)) {
                Bulkhead bulkhead = bulkheads.computeIfAbsent(name, unused -> new Bulkhead());
                wanting.put(
                        name,
                        (header, event) ->
                                bulkhead.pass(() -> route.destination().send(header, event)));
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
                .<Destination>map(url -> new UrlDestination(settings, url, outbound, clock))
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
        return (header, event) ->
                new Outcome.Failed(DestinationSettings.setting(settings.name(), "URL") + " " + problem, "");
    }

    private record Route(TypePatterns types, Destination destination) {}
}
