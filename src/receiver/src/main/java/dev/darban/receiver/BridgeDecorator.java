package dev.darban.receiver;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPEvent;
import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPResponse;
import dev.darban.core.http.Response;
import dev.darban.core.text.Ids;
import jakarta.annotation.Priority;
import jakarta.decorator.Decorator;
import jakarta.decorator.Delegate;
import jakarta.inject.Inject;

/** Wraps Quarkus's HTTP bridge, so that every answer has a correlation id and none is the bridge's own 500. */
@Decorator
@Priority(1)
class BridgeDecorator implements RequestHandler<APIGatewayV2HTTPEvent, APIGatewayV2HTTPResponse> {
    private final RequestHandler<APIGatewayV2HTTPEvent, APIGatewayV2HTTPResponse> bridge;

    @Inject
    BridgeDecorator(@Delegate RequestHandler<APIGatewayV2HTTPEvent, APIGatewayV2HTTPResponse> bridge) {
        this.bridge = bridge;
    }

    @Override
    public APIGatewayV2HTTPResponse handleRequest(APIGatewayV2HTTPEvent event, Context context) {
        try {
            APIGatewayV2HTTPResponse answer = bridge.handleRequest(new RoutableEvent(event), context);
            if (answer.getStatusCode() == 500) {
                return unavailable(new BridgeException());
            }
            answer.getHeaders().computeIfAbsent(Response.CORRELATION_ID, absent -> "req_" + Ids.random());
            return answer;
        } catch (RuntimeException e) {
            return unavailable(e);
        }
    }

    private static APIGatewayV2HTTPResponse unavailable(RuntimeException cause) {
        Response response = ExceptionMappers.report(cause);
        return APIGatewayV2HTTPResponse.builder()
                .withStatusCode(response.status())
                .withHeaders(response.headers())
                .withBody(response.body())
                .build();
    }

    /** Stands for an exception that the bridge has caught, logged and turned into a 500. */
    private static final class BridgeException extends RuntimeException {}
}
