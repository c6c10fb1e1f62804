package dev.darban.core.destination;

import dev.darban.core.http.Response;
import dev.darban.core.job.JobHeader;
import dev.darban.core.settings.Secret;
import dev.darban.core.signature.StandardWebhooks;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import org.apache.http.client.methods.HttpPost;
import org.apache.http.entity.ByteArrayEntity;

public final class SignedRequest {
    private SignedRequest() {}

    /** The POST of an event, signed as Standard Webhooks specifies. */
    public static HttpPost of(URI url, JobHeader header, byte[] event, List<Secret> secrets, Instant now) {
        HttpPost request = new HttpPost(url);
        request.setEntity(new ByteArrayEntity(event));
        request.setHeader("Content-Type", "application/json");
        request.setHeader(Response.CORRELATION_ID, header.correlationId());
        StandardWebhooks.SCHEME.sign(header.id(), now, event, secrets).forEach(request::setHeader);
        return request;
    }
}
