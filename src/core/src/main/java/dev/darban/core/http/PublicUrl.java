package dev.darban.core.http;

import dev.darban.core.settings.Urls;
import dev.darban.core.settings.Values;
import java.net.URI;
import java.util.Optional;

/** The base URL that providers and customers use: {@code DARBAN_PUBLIC_URL}, or else the domain that was called. */
public record PublicUrl(Optional<String> configured, boolean local) {
    public static PublicUrl read(Values values) {
        boolean local = values.isLocal();
        return new PublicUrl(values.parsed("PUBLIC_URL", text -> base(text, local)), local);
    }

    /** Has no slash at its end. */
    public String base(Headers headers) {
        return configured.orElseGet(
                () -> (local ? "http://" : "https://") + headers.get("Host").orElse(""));
    }

    /** The URL that the request's sender called. */
    public String of(Request request) {
        return base(request.headers()) + request.path() + (request.query().isEmpty() ? "" : "?" + request.query());
    }

    private static String base(String text, boolean local) {
        URI url = Urls.parse(text, local);
        if (url.getRawQuery() != null
                || url.getRawFragment() != null
                || url.getRawPath().contains("/webhooks/")) {
            throw new IllegalArgumentException("must be only what stands before /webhooks/, with no query");
        }
        return url.toString().replaceFirst("/+$", "");
    }
}
