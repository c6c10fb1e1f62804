package dev.darban.receiver;

import dev.darban.core.http.Response;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/health")
public class HealthResource extends Resource {
    @GET
    @Override
    public RestResponse<byte[]> get() {
        return atExactPath(Response.text(200, "ok"));
    }

    @HEAD
    @Override
    public RestResponse<byte[]> head() {
        return get();
    }

    @Override
    RestResponse<byte[]> otherMethod() {
        return atExactPath(Response.wrongMethod("GET, HEAD"));
    }

    /** Jakarta REST matches {@code /health/} too. */
    private RestResponse<byte[]> atExactPath(Response response) {
        if (http.path().endsWith("/")) {
            throw new NotFoundException();
        }
        return toRest(response);
    }
}
