package dev.darban.cli.console;

import dev.darban.cli.Deployment;
import dev.darban.cli.Failure;
import dev.darban.cli.Names;
import dev.darban.cli.orders.Orders;
import dev.darban.core.Operator;
import dev.darban.core.backlog.DestinationControl;
import dev.darban.core.text.Ids;
import dev.darban.local.Loopback;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The console's routes. Every path starts with a key that is new on each run, which no other site or user can guess. */
public final class ConsoleServer {
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'";

    private static final int MAX_FORM_BYTES = 64 * 1024;

    private final String root = "/" + Ids.random();
    private final Deployment deployment;
    private final Operator operator;
    private final Views views;
    private final Router router = Router.router(Loopback.VERTX);

    private ConsoleServer(Deployment deployment) {
        this.deployment = deployment;
        operator = deployment.operatorForChanges();
        views = new Views(root, deployment.output(Deployment.TABLE));
    }

    /** Returns the address to open. */
    public static String serve(Deployment deployment, int port) {
        ConsoleServer console = new ConsoleServer(deployment);
        return Loopback.url(Loopback.serve(port, console.router()).actualPort()) + console.root + "/";
    }

    private Router router() {
        router.route().handler(BodyHandler.create(false).setBodyLimit(MAX_FORM_BYTES));
        router.route().handler(this::guard);
        routeOverview();
        routeEvents();
        routeOrders();
        Map.of("/console.css", "text/css", "/console.js", "text/javascript")
                .forEach((name, type) -> router.get(root + name)
                        .handler(context -> context.response()
                                .putHeader("Content-Type", type)
                                .end(Views.resource(name))));
        router.route(root + "/*")
                .failureHandler(context -> html(
                        context.response().setStatusCode(context.failure() instanceof Failure ? 400 : 502),
                        views.render(
                                "error",
                                Map.of(
                                        "message",
                                        String.valueOf(
                                                context.failure() instanceof Exception cause
                                                        ? Failure.from(cause).getMessage()
                                                        : context.statusCode())))));
        return router;
    }

    private void routeOverview() {
        OverviewPage overview = new OverviewPage(operator, views);
        RefusedPages refused = new RefusedPages(deployment, operator.recovery().held(), views);
        page("/", form -> overview.render());
        action("/destinations", form -> {
            DestinationControl destinations = operator.destinations();
            String name = Names.existing("destination", form.text("name"), destinations.knownNames());
            if (form.has("pause")) {
                destinations.pause(name);
            } else {
                destinations.resume(name);
            }
            return "/";
        });
        page("/refused", refused::list);
        action("/refused", form -> {
            operator.recovery().recover(source -> true);
            return "/refused";
        });
        page("/refused/:id", form -> refused.one(form.text("id")));
    }

    private void routeEvents() {
        EventPage event = new EventPage(operator, views);
        Batches batches = new Batches(deployment, operator, views);
        page("/events", new EventsPage(deployment, operator, views)::render);
        page("/events/:id", form -> event.render(form.text("id")));
        router.get(root + "/events/:id/:part")
                .blockingHandler(
                        context -> {
                            byte[] bytes = event.download(context.pathParam("id"), context.pathParam("part"));
                            context.response()
                                    .putHeader("Content-Type", "application/octet-stream")
                                    .putHeader("Content-Disposition", "attachment")
                                    .end(Buffer.buffer(bytes));
                        },
                        false);
        action("/batches", form -> "/batches/" + batches.start(form));
        page("/batches/:id", form -> batches.render(form.text("id")));
        action("/batches/:id", form -> {
            batches.named(form.text("id")).confirm();
            return "/batches/" + form.text("id");
        });
    }

    private void routeOrders() {
        OrderPages orders = new OrderPages(new Orders(deployment, operator), views);
        page("/orders", orders::list);
        page("/order", form -> orders.one(form));
        action("/order", form -> {
            String query = orders.decide(form);
            var unused = CompletableFuture.runAsync(operator.deadLetters()::tidy);
            return "/order" + query;
        });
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

    private void page(String path, Function<Form, String> render) {
        router.get(root + path)
                .blockingHandler(
                        context -> html(
                                context.response(),
                                render.apply(Form.of(context.request().params()))),
                        false);
    }

    /** @param act returns the page to go to, so that reloading it repeats nothing */
    private void action(String path, Function<Form, String> act) {
        router.post(root + path)
                .blockingHandler(
                        context -> {
                            String next = act.apply(Form.of(context.request().params()));
                            context.response()
                                    .setStatusCode(303)
                                    .putHeader("Location", root + next)
                                    .end();
                        },
                        false);
    }

    private static void html(HttpServerResponse response, String page) {
        response.putHeader("Content-Type", "text/html; charset=utf-8").end(page);
    }
}
