package dev.darban.core.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.darban.core.http.Form;
import dev.darban.core.http.Request;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads an order's reference from a request, and refuses one that may have changed on its way. */
final class References {
    private static final String PATH = "/orders/";
    private static final Pattern REFERENCE = Pattern.compile("[^\\p{Cc}\\uFFFD]{1,256}");
    private static final Set<String> PARAMETERS = Set.of("reference_id", "source");

    /** Of a letter, a digit, '-', '.' or '_', which no encoder escapes, or of '%' or '?', which a gateway may decode. */
    private static final Pattern AMBIGUOUS_ESCAPE = Pattern.compile("(?i)%(3[0-9f]|[46][1-9a-f]|[57][0-9a]|2[5de]|5f)");

    private References() {}

    static String in(Request request) {
        Map<String, List<String>> query = query(request);
        String inPath = request.path().substring(PATH.length());
        if (!PARAMETERS.containsAll(query.keySet()) || (!inPath.isEmpty() && query.containsKey("reference_id"))) {
            throw ambiguous("may have been cut at a '?', since the query has more than source");
        }
        String reference = inPath.isEmpty()
                ? query.getOrDefault("reference_id", List.of("")).get(0)
                : fromPath(inPath);
        if (!REFERENCE.matcher(reference).matches()) {
            throw Rejection.of("reference_id", "must be 1 to 256 characters of UTF-8, with no control characters");
        }
        return reference;
    }

    static Map<String, List<String>> query(Request request) {
        try {
            return Form.parse(request.query());
        } catch (IllegalArgumentException brokenEscape) {
            throw Rejection.of("the query", "has a broken percent escape");
        }
    }

    private static String fromPath(String path) {
        if (AMBIGUOUS_ESCAPE.matcher(path).find() || path.contains("?")) {
            throw ambiguous("has a '%' or a '?', and API Gateway may or may not have decoded the path");
        }
        String reference = decoded(path);
        if (reference.startsWith("/") || reference.endsWith("/") || !reference.equals(reference.strip())) {
            throw ambiguous("starts or ends with a slash or a space, which is most likely a mistake in the path");
        }
        return reference;
    }

    /** API Gateway is reported to decode the path itself, so one that cannot be decoded is taken as it is. */
    private static String decoded(String path) {
        try {
            return URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException alreadyDecoded) {
            return path;
        }
    }

    private static Rejection ambiguous(String cause) {
        return Rejection.of("reference_id", cause + "; if it is meant so, send it as /orders/?reference_id=…");
    }
}
