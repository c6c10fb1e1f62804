package dev.darban.core.destination;

import dev.darban.core.settings.Secret;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.http.client.methods.HttpPost;

/** The request headers that a user adds to a URL destination. They are secret, so no message here quotes a value. */
public record ExtraHeaders(List<Map.Entry<String, Secret>> headers) {
    static final ExtraHeaders NONE = new ExtraHeaders(List.of());

    private static final Pattern LINE = Pattern.compile("([\\w!#$%&'*+.^`|~-]+) *:[ \\t]*(.*)");
    private static final Pattern VALUE = Pattern.compile("[ -~]{1,8192}");

    /** The signature's and Darban's own, and those that frame the request. */
    private static final Pattern RESERVED = Pattern.compile(
            "(?i)(webhook|svix)-(id|timestamp|signature)|x-correlation-id|content-length|transfer-encoding|connection|upgrade|expect");

    static ExtraHeaders parse(String text) {
        List<Map.Entry<String, Secret>> headers = new ArrayList<>();
        List<String> lines = text.lines().map(String::strip).toList();
        for (int number = 1; number <= lines.size(); number++) {
            Matcher line = LINE.matcher(lines.get(number - 1));
            if (lines.get(number - 1).isEmpty()) {
                continue;
            }
            if (!line.matches() || !VALUE.matcher(line.group(2)).matches()) {
                throw new IllegalArgumentException(
                        "must have one 'Name: value' in printable ASCII on each line, and line " + number
                                + " does not");
            }
            if (RESERVED.matcher(line.group(1)).matches()) {
                throw new IllegalArgumentException("cannot set " + line.group(1) + ", which Darban sets itself");
            }
            headers.add(Map.entry(line.group(1), new Secret(line.group(2))));
        }
        return new ExtraHeaders(headers);
    }

    /** They replace Darban's defaults, such as Content-Type, and a name may repeat. */
    void addTo(HttpPost request) {
        headers.forEach(header -> request.removeHeaders(header.getKey()));
        headers.forEach(
                header -> request.addHeader(header.getKey(), header.getValue().reveal()));
    }
}
