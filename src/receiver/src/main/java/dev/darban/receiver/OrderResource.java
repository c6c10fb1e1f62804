package dev.darban.receiver;

import dev.darban.core.Receiver;
import dev.darban.core.order.OrderRoutes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestResponse;

/** A reference can be any text, so the handlers read it from the path as it arrived. */
@Path("/orders/{reference:.*}")
public class OrderResource extends Resource {
    private final OrderRoutes orders;

    OrderResource(Receiver receiver) {
        orders = receiver.orders();
    }

    @PUT
    @Override
    public RestResponse<byte[]> put(byte[] body) {
        return answer(body, orders::put);
    }

    @GET
    @Override
    public RestResponse<byte[]> get() {
        return answer(orders::get);
    }

    @DELETE
    @Override
    public RestResponse<byte[]> delete() {
        return answer(orders::delete);
    }

    @Override
    RestResponse<byte[]> otherMethod() {
        return answer(orders::otherMethod);
    }
}
