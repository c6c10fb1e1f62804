package dev.darban.core.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.http.Body;
import dev.darban.core.text.Template;
import dev.darban.core.text.UnreadableException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** What a scheme signs: a template, some of whose placeholders rebuild the body in a fixed form. */
public record SignedText(List<Template.Piece> pieces) {
    private static final String LINES = "lines:";
    private static final String PLACEHOLDERS =
            "body|timestamp|id|url|method|secret|form|sorted_json|crc32|" + LINES + "\\w+(,\\w+)*|" + Message.PLACE;

    /** The escapes that HubSpot decodes before it signs a URL. */
    private static final Pattern DECODED = Pattern.compile("(?i)%(3A|2F|3F|40|21|24|27|28|29|2A|2C|3B)");

    private static final Pattern PORT = Pattern.compile("^(https?://[^/:?]+)(:\\d+)?");

    public static SignedText parse(String text) {
        return new SignedText(Template.pieces(text, PLACEHOLDERS));
    }

    boolean holds(String placeholder) {
        return pieces.contains(new Template.Piece(placeholder, true));
    }

    Stream<String> placeholders() {
        return new Template(List.of(pieces)).placeholders();
    }

    /** Whether a change to the value at this place changes the text. */
    boolean covers(String place) {
        return holds(place)
                || (place.startsWith("/") && (holds("body") || holds("sorted_json") || holds("form")))
                || (place.startsWith(Message.QUERY) && holds("url"))
                || placeholders()
                        .filter(name -> name.startsWith(LINES))
                        .flatMap(SignedText::names)
                        .anyMatch(name -> place.equals("/" + name));
    }

    boolean coversSomeBody() {
        return placeholders().anyMatch(name -> name.matches("body|form|sorted_json|crc32|lines:.*|/.*"));
    }

    /** The request under each spelling of its URL that a sender may have signed. */
    List<Message> spellings(Message message) {
        if (!holds("url")) {
            return List.of(message);
        }
        String url = message.url();
        return Stream.of(
                        url,
                        PORT.matcher(url).replaceFirst("$1"),
                        PORT.matcher(url).replaceFirst(url.startsWith("https") ? "$1:443" : "$1:80"),
                        DECODED.matcher(url)
                                .replaceAll(
                                        escape -> Matcher.quoteReplacement(URLDecoder.decode(escape.group(), UTF_8))))
                .distinct()
                .map(message::withUrl)
                .toList();
    }

    /**
     * Empty if the body does not have the form that the text is rebuilt from.
     *
     * @param given the values of the placeholders that the request alone does not settle
     */
    Optional<List<byte[]>> of(Message message, Map<String, String> given) {
        List<byte[]> signed = new ArrayList<>();
        for (Template.Piece piece : pieces) {
            if (piece.isPlaceholder() && piece.text().equals("body")) {
                signed.add(message.body());
                continue;
            }
            Optional<String> text =
                    piece.isPlaceholder() ? value(piece.text(), message, given) : Optional.of(piece.text());
            if (text.isEmpty()) {
                return Optional.empty();
            }
            signed.add(text.get().getBytes(UTF_8));
        }
        return Optional.of(signed);
    }

    private static Optional<String> value(String placeholder, Message message, Map<String, String> given) {
        return switch (placeholder) {
            case "timestamp", "id", "secret" -> Optional.ofNullable(given.get(placeholder));
            case "url" -> Optional.of(message.url());
            case "method" -> Optional.of("POST");
            case "form" -> sortedForm(message.body());
            case "sorted_json" ->
                Optional.of(message.json()).filter(JsonNode::isContainerNode).map(JavaScriptJson::sorted);
            case "crc32" -> {
                CRC32 checksum = new CRC32();
                checksum.update(message.body());
                yield Optional.of(Long.toString(checksum.getValue()));
            }
            default -> {
                if (placeholder.startsWith(LINES)) {
                    yield lines(names(placeholder).toList(), message.json());
                }
                yield placeholder.startsWith("/")
                        ? scalar(message.json().at(placeholder))
                        : message.value(placeholder).or(() -> Optional.of(""));
            }
        };
    }

    /** An absent field is signed as empty text, and an object must not pass for one. */
    private static Optional<String> scalar(JsonNode node) {
        return node.isContainerNode() ? Optional.empty() : Optional.of(node.isNull() ? "" : node.asText());
    }

    /** Each name before each of its distinct values, all sorted. */
    private static Optional<String> sortedForm(byte[] body) {
        try {
            return Body.form(body)
                    .map(fields -> new TreeMap<>(fields)
                            .entrySet().stream()
                                    .flatMap(field -> new TreeSet<>(field.getValue())
                                            .stream().map(value -> field.getKey() + value))
                                    .collect(Collectors.joining()));
        } catch (UnreadableException e) {
            return Optional.empty();
        }
    }

    /**
     * Only the first field may hold a line break. Otherwise a vendor's other customer could have lines of their own
     * signed inside a message, and then cut the same text into other fields.
     */
    private static Optional<String> lines(List<String> names, JsonNode body) {
        StringBuilder text = new StringBuilder();
        for (String name : names) {
            if (body.hasNonNull(name)) {
                Optional<String> value =
                        scalar(body.path(name)).filter(each -> name.equals(names.get(0)) || !each.contains("\n"));
                if (value.isEmpty()) {
                    return value;
                }
                text.append(name).append('\n').append(value.get()).append('\n');
            }
        }
        return Optional.of(text.toString());
    }

    private static Stream<String> names(String lines) {
        return Stream.of(lines.substring(LINES.length()).split(",", -1));
    }
}
