package dev.darban.receiver;

import dev.darban.core.Receiver;
import dev.darban.core.delivery.Intake;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/webhooks/{source}")
public class WebhookResource extends Resource {
    private final Intake intake;

    WebhookResource(Receiver receiver) {
        intake = receiver.intake();
    }

    @POST
    @Override
    public RestResponse<byte[]> post(byte[] body) {
        String source = pathParameter("source");
        return answer(body, request -> intake.post(source, request));
    }

    @GET
    @Override
    public RestResponse<byte[]> get() {
        String source = pathParameter("source");
        return answer(request -> intake.get(source, request));
    }

    @HEAD
    @Override
    public RestResponse<byte[]> head() {
        String source = pathParameter("source");
        return answer(request -> intake.head(source));
    }

    @Override
    RestResponse<byte[]> otherMethod() {
        String source = pathParameter("source");
        return answer(request -> intake.otherMethod(source));
    }
}
