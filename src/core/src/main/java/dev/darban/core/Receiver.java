package dev.darban.core;

import dev.darban.core.delivery.Intake;
import dev.darban.core.http.Request;
import dev.darban.core.http.Response;
import dev.darban.core.order.CheckScheduler;
import dev.darban.core.order.OrderRoutes;
import dev.darban.core.order.StatusRoute;
import dev.darban.core.settings.LiveSettings;
import dev.darban.core.telemetry.Log;
import dev.darban.core.text.Ids;
import java.time.InstantSource;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.sqs.SqsClient;

/** Everything that answers HTTP. */
public final class Receiver {
    private static final Pattern WEBHOOK = Pattern.compile("/webhooks/([^/]+)/?");

    private final Intake intake;
    private final OrderRoutes orders;
    private final StatusRoute orderStatus;

    public Receiver(DynamoDbClient dynamoDb, SqsClient sqs, LiveSettings<Settings> settings, InstantSource clock) {
        Storage storage = Storage.of(dynamoDb, sqs, settings, clock);
        CheckScheduler checks = new CheckScheduler(storage.jobs(), storage.queue(), clock);
        intake = new Intake(storage.jobs(), storage.queue(), settings.map(Settings::sources), clock);
        orders = new OrderRoutes(storage.orders(), checks, settings.map(Settings::orders), clock);
        orderStatus = new StatusRoute(storage.orders(), checks, clock);
    }

    /** Never throws: a fault of ours is a 503. Every answer carries a correlation id. */
    public Response answer(Request request) {
        try {
            Response response = route(request);
            return response.headers().containsKey(Response.CORRELATION_ID)
                    ? response
                    : response.with(Response.CORRELATION_ID, "req_" + Ids.random());
        } catch (RuntimeException e) {
            String correlationId = "req_" + Ids.random();
            Log.error("request.fault", e)
                    .correlated(correlationId)
                    .with("next", "answering 503, so that the sender retries")
                    .write();
            return Response.unavailable().with(Response.CORRELATION_ID, correlationId);
        }
    }

    private Response route(Request request) {
        Matcher webhook = WEBHOOK.matcher(request.path());
        if (webhook.matches()) {
            return intake.receive(webhook.group(1), request);
        }
        if (request.path().startsWith(OrderRoutes.PATH)) {
            return orders.answer(request);
        }
        if (request.path().startsWith(StatusRoute.PATH)) {
            return orderStatus.answer(request);
        }
        if (request.path().equals("/health")) {
            return request.method().equals("GET") || request.method().equals("HEAD")
                    ? Response.text(200, "ok")
                    : Response.wrongMethod("GET, HEAD");
        }
        return Response.error(404, "no such route");
    }
}
