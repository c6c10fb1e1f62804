package dev.darban.receiver;

import static java.util.Objects.requireNonNullElse;

import com.amazonaws.services.lambda.runtime.events.APIGatewayV2HTTPEvent;
import dev.darban.core.http.Headers;
import dev.darban.core.http.Request;
import io.quarkus.vertx.http.runtime.QuarkusHttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What Quarkus's HTTP bridge is shown of an event: enough to route it, and its body. The bridge and the server behind
 * it split headers at commas, act on {@code Expect}, resolve {@code ..}, and refuse a stray {@code %} or an odd
 * {@code Content-Type}. So the path, the query and the headers reach a handler from the original event.
 */
final class RoutableEvent extends APIGatewayV2HTTPEvent {
    private static final Set<String> METHODS = Set.of("GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS");

    /** No route, source name or status token has these characters, nor the mask that replaces them. */
    private static final Pattern MASKED = Pattern.compile("[^\\w/-]|(?<=/)/");

    private final APIGatewayV2HTTPEvent original;

    RoutableEvent(APIGatewayV2HTTPEvent original) {
        this.original = original;
        String method = original.getRequestContext().getHttp().getMethod();
        setRequestContext(RequestContext.builder()
                .withHttp(RequestContext.Http.builder()
                        .withMethod(METHODS.contains(method) ? method : "PATCH")
                        .build())
                .build());
        setRawPath(MASKED.matcher(original.getRawPath()).replaceAll("~"));
        setBody(original.getBody());
        setIsBase64Encoded(original.getIsBase64Encoded());
    }

    static RoutableEvent behind(HttpServerRequest http) {
        return (RoutableEvent) ((QuarkusHttpHeaders) http.headers()).getContextObject(APIGatewayV2HTTPEvent.class);
    }

    /** The host is the domain that API Gateway reports, which no caller can choose. */
    Request request(byte[] body) {
        Headers headers = new Headers(requireNonNullElse(original.getHeaders(), Map.of()));
        String domain = original.getRequestContext().getDomainName();
        return new Request(
                original.getRawPath(),
                requireNonNullElse(original.getRawQueryString(), ""),
                domain == null ? headers : headers.with("host", domain),
                body);
    }
}
