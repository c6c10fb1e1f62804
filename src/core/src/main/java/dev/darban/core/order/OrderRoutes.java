package dev.darban.core.order;

import dev.darban.core.http.Request;
import dev.darban.core.http.Response;
import dev.darban.core.provider.Source;
import dev.darban.core.provider.coinland.Coinland;
import dev.darban.core.settings.LiveSettings;
import dev.darban.core.telemetry.Log;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers the merchant's server at {@code /orders/{reference_id}}. */
public final class OrderRoutes {

    private static final Pattern BEARER = Pattern.compile("(?i)^Bearer +");

    private final OrderBook book;
    private final CheckScheduler checks;
    private final LiveSettings<OrderSettings> settings;
    private final InstantSource clock;

    public OrderRoutes(
            OrderBook book, CheckScheduler checks, LiveSettings<OrderSettings> settings, InstantSource clock) {
        this.book = book;
        this.checks = checks;
        this.settings = settings;
        this.clock = clock;
    }

    public Response put(Request request) {
        return answer(request, reference -> register(request, reference, Registration.read(request.body())));
    }

    public Response get(Request request) {
        return answer(request, reference -> show(200, request, find(request, reference)));
    }

    public Response delete(Request request) {
        return answer(request, reference -> cancel(request, find(request, reference)));
    }

    public Response otherMethod(Request request) {
        return answer(request, reference -> Response.wrongMethod("GET, PUT, DELETE"));
    }

    private Response answer(Request request, Function<String, Response> byReference) {
        if (!isAuthorised(request, settings.get()) && !isAuthorised(request, settings.fresh())) {
            Log.warning("request.refused").with("reason", "wrong_orders_token").write();
            return Response.error(401, "send DARBAN_ORDERS_TOKEN as a bearer token")
                    .with("WWW-Authenticate", "Bearer");
        }
        try {
            return byReference.apply(References.in(request));
        } catch (Rejection rejection) {
            return rejection.response();
        }
    }

    private Response register(Request request, String reference, Registration registration) {
        List<String> sources = sources(registration.source().or(() -> parameter(request, "source")));
        AtomicBoolean isNew = new AtomicBoolean();
        Order order = book.change(only(sources), reference, latest -> {
            isNew.set(!latest.isRegistered());
            if (latest.cancelled) {
                throw new Rejection(409, "the order was cancelled; use a new reference, or have an operator reopen it");
            }
            Price price = registration
                    .price()
                    .or(() -> latest.price)
                    .orElseThrow(() -> Rejection.of("currency and total", "are required"));
            if (!latest.price.orElse(price).isSameAs(price)) {
                throw new Rejection(409, "the order is registered with another currency or total");
            }
            latest.register(price, registration.sessionId(), clock.instant());
            if (latest.sessions.size() > Order.MAX_SESSIONS) {
                throw Rejection.of("session_id", "is one too many: an order takes " + Order.MAX_SESSIONS);
            }
        });
        if (order.hasOutboxEntries()) {
            checks.request(order);
        }
        return show(isNew.get() ? 201 : 200, request, order);
    }

    private Response cancel(Request request, Order order) {
        Order result = book.change(order.source(), order.reference(), Order::cancel);
        return result.cancelled ? show(200, request, result) : Response.error(409, "the order has been paid");
    }

    private Order find(Request request, String reference) {
        List<Order> found = sources(parameter(request, "source")).stream()
                .flatMap(source -> book.find(source, reference).stream())
                .toList();
        if (found.isEmpty()) {
            throw new Rejection(404, "there is no order " + reference);
        }
        only(found.stream().map(Order::source).toList());
        return found.get(0);
    }

    private Response show(int status, Request request, Order order) {
        String origin = settings.get().publicUrl().base(request.headers());
        return Response.json(status, order.describe(origin)).with("Cache-Control", "no-store");
    }

    /** The source {@code coinland} always exists, so beside others it counts only once it has a secret. */
    private List<String> sources(Optional<String> named) {
        OrderSettings current = named.flatMap(settings.get().sources()::named).isPresent() || named.isEmpty()
                ? settings.get()
                : settings.fresh();
        List<Source> all = current.sources().all().stream()
                .filter(source -> source.provider().name().equals(Coinland.NAME))
                .toList();
        List<String> meant = all.stream()
                .filter(source -> named.map(source.name()::equalsIgnoreCase)
                        .orElse(all.size() == 1
                                || !source.name().equals(Coinland.NAME)
                                || !source.secrets().isEmpty()))
                .map(Source::name)
                .toList();
        if (meant.isEmpty()) {
            throw Rejection.of("source", "must name a Coinland source");
        }
        return meant;
    }

    private static String only(List<String> sources) {
        if (sources.size() > 1) {
            throw Rejection.of("source", "is required, as one of " + String.join(", ", sources));
        }
        return sources.get(0);
    }

    private static Optional<String> parameter(Request request, String name) {
        return References.query(request).getOrDefault(name, List.of()).stream().findFirst();
    }

    private static boolean isAuthorised(Request request, OrderSettings current) {
        Matcher bearer = BEARER.matcher(request.headers().get("Authorization").orElse(""));
        if (!bearer.find()) {
            return false;
        }
        String token = bearer.replaceFirst("");
        return current.tokens().stream().anyMatch(known -> known.matches(token));
    }
}
