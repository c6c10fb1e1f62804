package dev.darban.core.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads {@code a=1&b=2}, as in a query string or a form-encoded body. */
public final class Form {
    private Form() {}

    /** @throws IllegalArgumentException if a percent escape is broken */
    public static Map<String, List<String>> parse(String encoded) {
        Map<String, List<String>> fields = new LinkedHashMap<>();
        for (String pair : encoded.split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (!pair.isEmpty()) {
                fields.computeIfAbsent(URLDecoder.decode(sides[0], UTF_8), name -> new ArrayList<>())
                        .add(sides.length == 2 ? URLDecoder.decode(sides[1], UTF_8) : "");
            }
        }
        return fields;
    }
}
