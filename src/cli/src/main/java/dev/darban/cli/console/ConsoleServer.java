package dev.darban.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.cli.Deployment;
import dev.darban.cli.Failure;
import dev.darban.core.Operator;
import dev.darban.core.backlog.DestinationControl;
import dev.darban.core.concurrent.Parallel;
import dev.darban.core.queue.DeadLetters;
import dev.darban.core.replay.Effect;
import dev.darban.core.replay.Replay;
import dev.darban.core.text.Ids;
import dev.darban.local.Loopback;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** The console's routes. Every path starts with a key that is new on each run, which no other site or user can guess. */
public final class ConsoleServer {
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

    private final String root = "/" + Ids.random();
    private final Replay replay;
    private final DestinationControl destinations;
    private final DeadLetters deadLetters;
    private final Pages pages;
    private final ExecutorService tidying = Executors.newSingleThreadExecutor(Parallel.daemons("tidy"));

    private ConsoleServer(Deployment deployment) {
        Operator operator = deployment.operatorForChanges();
        replay = operator.replay();
        destinations = operator.destinations();
        deadLetters = operator.deadLetters();
        pages = new Pages(
                operator.search(), operator.orders().book(), new Views(root, deployment.output(Deployment.TABLE)));
    }

    /** Returns the address to open. */
    public static String serve(Deployment deployment, int port) {
        ConsoleServer console = new ConsoleServer(deployment);
        return Loopback.url(Loopback.serve(port, console.router()).actualPort()) + console.root + "/";
    }

    private Router router() {
        Router router = Router.router(Loopback.VERTX);
        router.route().handler(this::guard);
        page(router, "/", context -> pages.events(context.queryParams()));
        page(router, "/orders", context -> pages.orders(context.queryParams()));
        page(router, "/events/:id", context -> pages.event(context.pathParam("id")));
        router.post(root + "/events/:id/replay").blockingHandler(this::replay, false);
        Map.of("/console.css", "text/css", "/console.js", "text/javascript")
                .forEach((name, type) -> router.get(root + name)
                        .handler(context -> context.response()
                                .putHeader("Content-Type", type)
                                .end(Views.resource(name))));
        router.route(root + "/*")
                .failureHandler(context -> html(
                        context.response().setStatusCode(context.failure() instanceof Failure ? 400 : 502),
                        pages.error(String.valueOf(
                                context.failure() instanceof Exception cause
                                        ? Failure.from(cause).getMessage()
                                        : context.statusCode()))));
        return router;
    }

    /** The Host stops DNS rebinding, and the Origin stops a page that has somehow learnt the key. */
    private void guard(RoutingContext context) {
        HttpServerRequest request = context.request();
        context.response()
                .putHeader("Content-Security-Policy", POLICY)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Referrer-Policy", "same-origin")
                .putHeader("Cache-Control", "no-store");
        String host = String.valueOf(request.getHeader("Host"));
        boolean ownPage =
                request.method().equals(HttpMethod.GET) || ("http://" + host).equals(request.getHeader("Origin"));
        if (host.matches("(127\\.0\\.0\\.1|localhost):\\d+")
                && ownPage
                && request.path().startsWith(root + "/")) {
            context.next();
        } else {
            context.response()
                    .setStatusCode(403)
                    .putHeader("Content-Type", "text/plain")
                    .end("Open the address that darban printed.");
        }
    }

    private void replay(RoutingContext context) {
        String id = context.pathParam("id");
        boolean everywhere = context.queryParams().contains("all");
        if (replay.replay(id, new Replay.Scope(Set.of(), name -> everywhere, true, destinations::routing))
                        .kind()
                == Effect.Kind.NOT_FOUND) {
            throw Failure.no("Nothing is stored under " + id + ".");
        }
        tidying.execute(deadLetters::tidy);
        context.response()
                .setStatusCode(303)
                .putHeader("Location", root + "/events/" + URLEncoder.encode(id, UTF_8))
                .end();
    }

    private void page(Router router, String path, Function<RoutingContext, String> render) {
        router.get(root + path).blockingHandler(context -> html(context.response(), render.apply(context)), false);
    }

    private static void html(HttpServerResponse response, String page) {
        response.putHeader("Content-Type", "text/html; charset=utf-8").end(page);
    }
}
