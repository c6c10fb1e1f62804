package dev.darban.core.provider;

import dev.darban.core.http.Headers;
import dev.darban.core.settings.Values;
import dev.darban.core.signature.Message;
import dev.darban.core.signature.SchemeSettings;
import dev.darban.core.text.Template;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Where a provider puts one of an event's values. The receiver notes what the headers say, and the worker reads the rest
 * from the body.
 */
record Locator(String name, Template template) {
    static final String HASH = "hash";
    static final String KEY = "key";
    static final String LIST = "list";
    static final String ENVELOPE = "envelope:";

    private static final String PLACEHOLDERS =
            String.join("|", Message.HEADER_PLACE, "(if:|" + ENVELOPE + ")?/.+", HASH, KEY, LIST);

    /** From a template, or from its short forms {@code <setting>_HEADER} and {@code <setting>_POINTER}. */
    static Locator read(Values settings, String setting) {
        Optional<Template> place =
                SchemeSettings.place(settings, setting, "HEADER", "POINTER").map(Template::ofPlaceholder);
        Optional<Template> template = settings.parsed(setting, text -> Template.parse(text, PLACEHOLDERS));
        if (place.isPresent() && template.isPresent()) {
            settings.problem(setting, "and " + setting + "_HEADER or " + setting + "_POINTER are both set: keep one");
        }
        return new Locator(
                setting.toLowerCase(Locale.ROOT), place.or(() -> template).orElse(Template.NONE));
    }

    /** Notes the value itself if the headers settle it, and otherwise those headers that are part of it. */
    void note(Headers headers, Map<String, String> notes) {
        if (template.placeholders().allMatch(Locator::isHeader)) {
            template.fill(place -> Message.header(headers, place)).ifPresent(value -> notes.put(name, value));
        } else {
            template.placeholders()
                    .filter(Locator::isHeader)
                    .forEach(place -> Message.header(headers, place).ifPresent(value -> notes.put(place, value)));
        }
    }

    /** The value, in the template's pieces. */
    Optional<List<String>> find(Delivery delivery, Function<String, Optional<String>> inBody) {
        return delivery.note(name)
                .map(List::of)
                .or(() -> template.filledPieces(place -> isHeader(place) ? delivery.note(place) : inBody.apply(place)));
    }

    /** The places that a sample fills. */
    Stream<String> usualPlaces() {
        return new Template(template.alternatives().stream().limit(1).toList()).placeholders();
    }

    static boolean isHeader(String place) {
        return place.startsWith(Message.HEADER);
    }
}
