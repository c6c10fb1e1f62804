package dev.darban.core.destination;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.http.Outbound;
import dev.darban.core.runner.RetryPolicy;
import dev.darban.core.settings.LiveSettings;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.SqsClient;

/** The destinations under the worker's settings, with its Java handlers. */
public final class Destinations {
    private final LiveSettings<List<DestinationSettings>> configured;
    private final Supplier<RetryPolicy> retry;
    private final Map<String, EventHandler> handlers = new TreeMap<>();
    private final Outbound outbound;
    private final SqsClient sqs;
    private final InstantSource clock;
    private final ExecutorService handlerThreads = Executors.newCachedThreadPool(Parallel.daemons("handler"));
    private volatile Map.Entry<List<DestinationSettings>, Routing> routing;

    public Destinations(
            LiveSettings<List<DestinationSettings>> configured,
            Supplier<RetryPolicy> retry,
            List<EventHandler> handlers,
            Outbound outbound,
            SqsClient sqs,
            InstantSource clock) {
        this.configured = configured;
        this.retry = retry;
        this.outbound = outbound;
        this.sqs = sqs;
        this.clock = clock;
        for (EventHandler handler : handlers) {
            String name = handler.name().toLowerCase(Locale.ROOT);
            if (!name.matches("[a-z0-9]+") || this.handlers.put(name, handler) != null) {
                throw new IllegalArgumentException(
                        handler.getClass().getName() + " needs a name of its own, in letters and digits");
            }
        }
        routing = Map.entry(List.of(), Routing.of(List.of(), handlerTypes()));
    }

    /** Has later calls see what an operator has just set. Throws if the settings cannot be read. */
    public void refresh() {
        configured.fresh();
    }

    /** An event is routed once, so a destination that an operator has just saved must not be missed. */
    public Routing routing() {
        List<DestinationSettings> current = configured.recent();
        Map.Entry<List<DestinationSettings>, Routing> known = routing;
        if (!known.getKey().equals(current)) {
            known = Map.entry(current, Routing.of(current, handlerTypes()));
            routing = known;
        }
        return known.getValue();
    }

    public Map<String, String> handlerTypes() {
        Map<String, String> types = new TreeMap<>();
        handlers.forEach((name, handler) -> types.put(name, handler.types()));
        return types;
    }

    /** Any name has a recipient, since events stay owed to a destination whatever becomes of its settings. */
    public Recipient named(String name) {
        Optional<DestinationSettings> settings = configured.get().stream()
                .filter(each -> each.name().equals(name))
                .findFirst();
        Recipient plain = unshaped(name, settings.orElse(null));
        return settings.flatMap(DestinationSettings::body)
                .filter(body -> !plain.isBroken())
                .map(body ->
                        new Recipient(name, new ShapedDestination(body, plain.destination()), plain.policy(), false))
                .orElse(plain);
    }

    private Recipient unshaped(String name, @Nullable DestinationSettings settings) {
        SendPolicy policy = settings == null ? SendPolicy.defaults(retry.get()) : settings.policy();
        EventHandler handler = handlers.get(name);
        String url = DestinationSettings.setting(name, "URL");
        if (settings == null || !settings.hasAddress()) {
            return handler == null
                    ? Recipient.broken(name, "it is not in the settings: " + url + " is not set", policy)
                    : new Recipient(
                            name, new HandlerDestination(handler, policy.timeout(), handlerThreads), policy, false);
        }
        if (handler != null) {
            return Recipient.broken(name, url + " uses the name of a Java handler", policy);
        }
        if (settings.queueUrl().isPresent()) {
            return new Recipient(
                    name, new QueueDestination(sqs, settings.queueUrl().get(), policy.timeout()), policy, false);
        }
        return settings.secrets().isEmpty()
                ? Recipient.broken(name, DestinationSettings.setting(name, "SECRET") + " is not set", policy)
                : new Recipient(
                        name,
                        new UrlDestination(settings, settings.url().orElseThrow(), outbound, clock),
                        policy,
                        false);
    }
}
