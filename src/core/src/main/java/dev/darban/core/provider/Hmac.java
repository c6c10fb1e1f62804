package dev.darban.core.provider;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.darban.core.settings.Values;
import dev.darban.core.signature.Encoding;
import dev.darban.core.signature.Field;
import dev.darban.core.signature.KeyFormat;
import dev.darban.core.signature.Scheme;
import dev.darban.core.text.Durations;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A provider that is described in its source's settings alone. */
final class Hmac extends SingleEvent {
    static final String NAME = "hmac";
    /** Enough to split a stored delivery, whose notes say where its id and type are. */
    static final Hmac UNDESCRIBED =
            new Hmac(Scheme.sha256(Field.header(""), Encoding.HEX), Locator.NOWHERE, Locator.NOWHERE);

    private static final Map<String, String> ALGORITHMS =
            Map.of("sha1", "HmacSHA1", "sha256", "HmacSHA256", "sha384", "HmacSHA384", "sha512", "HmacSHA512");
    private static final Map<String, Encoding> ENCODINGS = Map.of("hex", Encoding.HEX, "base64", Encoding.BASE64);
    private static final Map<String, KeyFormat> KEY_FORMATS = Map.of("text", KeyFormat.TEXT, "base64", KeyFormat.WHSEC);
    private static final Map<String, String> SEPARATORS = Map.of(",", ",", ";", ";", "space", " ");

    private Hmac(Scheme scheme, Locator id, Locator type) {
        super(NAME, scheme, id, type, "sample");
    }

    /** What makes no sense is noted among the settings' problems. */
    static Hmac describedBy(Values settings) {
        String separator = settings.oneOf("SEPARATOR", SEPARATORS).orElse("");
        settings.required("SIGNATURE_HEADER", "it names the header that holds the signature");
        Field signature = part(settings, "SIGNATURE", separator).orElse(Field.header(""));
        Optional<Field> timestamp = part(settings, "TIMESTAMP", separator);
        Locator id = locator(settings, "ID");
        String signed = settings.parsed("SIGNED", Hmac::signedText)
                .orElse(timestamp.isPresent() ? "{timestamp}.{body}" : "{body}");

        if (signed.contains("{timestamp}") != timestamp.isPresent()) {
            settings.problem("SIGNED", "must hold {timestamp} if TIMESTAMP_HEADER is set, and only then");
        }
        if (signed.contains("{id}") && id.header().isEmpty()) {
            settings.problem("SIGNED", "holds {id}, which needs ID_HEADER");
        }
        Stream.of("TOLERANCE", "TIMESTAMP_PREFIX")
                .filter(name -> settings.text(name).isPresent() && timestamp.isEmpty())
                .forEach(name -> settings.problem(name, "needs TIMESTAMP_HEADER"));
        if (timestamp
                .filter(time -> time.name().equalsIgnoreCase(signature.name())
                        && (separator.isEmpty() || time.prefix().isEmpty()))
                .isPresent()) {
            settings.problem(
                    "TIMESTAMP_HEADER", "is the signature's header, so it needs SEPARATOR and TIMESTAMP_PREFIX");
        }

        Scheme scheme = new Scheme(
                settings.oneOf("ALGORITHM", ALGORITHMS).orElse("HmacSHA256"),
                settings.oneOf("KEY_FORMAT", KEY_FORMATS).orElse(KeyFormat.TEXT),
                signature,
                settings.oneOf("ENCODING", ENCODINGS).orElse(Encoding.HEX),
                signed,
                timestamp,
                settings.parsed("TOLERANCE", Durations::positive).orElse(Scheme.FIVE_MINUTES),
                id.header().filter(header -> signed.contains("{id}")));
        return new Hmac(scheme, id, locator(settings, "TYPE"));
    }

    @Override
    ObjectNode sampleBody(Instant now) {
        return Json.object().put("sent_at", now.toString());
    }

    private static Optional<Field> part(Values settings, String name, String separator) {
        String prefix = settings.text(name + "_PREFIX").orElse("");
        return settings.parsed(name + "_HEADER", Hmac::header)
                .map(field -> field.listedBy(separator).after(prefix));
    }

    private static Locator locator(Values settings, String name) {
        Locator locator = new Locator(
                settings.parsed(name + "_HEADER", Hmac::header),
                settings.parsed(name + "_POINTER", Hmac::pointer).stream().toList());
        if (locator.header().isPresent() && !locator.pointers().isEmpty()) {
            settings.problem(name + "_HEADER", "and " + name + "_POINTER are both set: keep one");
        }
        return locator;
    }

    private static Field header(String name) {
        return Field.header(vetted(name, "[\\w.-]+", "must be a header's name, such as X-Signature"));
    }

    private static String pointer(String text) {
        return vetted(text, "/.+", "must be a JSON pointer, such as /data/id");
    }

    private static String signedText(String text) {
        String beside = "(?:[^{}]|\\{timestamp}|\\{id})*";
        return vetted(
                text,
                beside + "\\{body}" + beside,
                "must hold {body} once, and nothing else in braces but {timestamp} and {id}");
    }

    private static String vetted(String text, String form, String problem) {
        if (!text.matches(form)) {
            throw new IllegalArgumentException(problem);
        }
        return text;
    }
}
