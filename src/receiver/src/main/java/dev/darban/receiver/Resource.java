package dev.darban.receiver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.core.http.Request;
import dev.darban.core.http.Response;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.OPTIONS;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.core.UriInfo;
import java.util.function.Function;
import org.jboss.resteasy.reactive.RestResponse;
import org.jboss.resteasy.reactive.RestResponse.ResponseBuilder;

/**
 * A resource overrides the methods that it serves. The rest go to {@link #otherMethod}, because Jakarta REST's own
 * answers to them would skip authentication and name the wrong methods in {@code Allow}.
 */
abstract class Resource {
    private static final byte[] NO_BODY = {};

    @Inject
    Deadline deadline;

    @Inject
    HttpServerRequest http;

    @Inject
    UriInfo uri;

    abstract RestResponse<byte[]> otherMethod();

    @GET
    public RestResponse<byte[]> get() {
        return otherMethod();
    }

    @HEAD
    public RestResponse<byte[]> head() {
        return otherMethod();
    }

    @POST
    public RestResponse<byte[]> post(byte[] body) {
        return otherMethod();
    }

    @PUT
    public RestResponse<byte[]> put(byte[] body) {
        return otherMethod();
    }

    @DELETE
    public RestResponse<byte[]> delete() {
        return otherMethod();
    }

    @OPTIONS
    public RestResponse<byte[]> options() {
        return otherMethod();
    }

    @PATCH
    public RestResponse<byte[]> patch() {
        return otherMethod();
    }

    String pathParameter(String name) {
        return uri.getPathParameters().getFirst(name);
    }

    RestResponse<byte[]> answer(Function<Request, Response> handler) {
        return answer(NO_BODY, handler);
    }

    /** Blocks the event loop, which holds up nobody: Lambda sends an instance one request at a time. */
    RestResponse<byte[]> answer(byte[] body, Function<Request, Response> handler) {
        Request request = RoutableEvent.behind(http).request(body);
        return toRest(deadline.call(() -> handler.apply(request)));
    }

    static RestResponse<byte[]> toRest(Response response) {
        ResponseBuilder<byte[]> rest = ResponseBuilder.create(response.status());
        response.headers().forEach(rest::header);
        return response.body().isEmpty()
                ? rest.build()
                : rest.entity(response.body().getBytes(UTF_8)).build();
    }
}
