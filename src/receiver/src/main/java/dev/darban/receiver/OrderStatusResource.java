package dev.darban.receiver;

import dev.darban.core.Receiver;
import dev.darban.core.order.StatusRoute;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.OPTIONS;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/order-status/{token:.*}")
public class OrderStatusResource extends Resource {
    private final StatusRoute orderStatus;

    OrderStatusResource(Receiver receiver) {
        orderStatus = receiver.orderStatus();
    }

    @GET
    @Override
    public RestResponse<byte[]> get() {
        String token = pathParameter("token");
        return answer(request -> orderStatus.get(token));
    }

    @OPTIONS
    @Override
    public RestResponse<byte[]> options() {
        return toRest(orderStatus.options());
    }

    @Override
    RestResponse<byte[]> otherMethod() {
        return toRest(orderStatus.otherMethod());
    }
}
