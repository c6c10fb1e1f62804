package dev.darban.core.text;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a body lists its items: a JSON pointer with a star for the place in the list, such as {@code /events/}*.
 *
 * @param holder the pointer to the object that has the list, which is absent for a body that is itself the list
 * @param list the list's name, in which a star at the start stands for any text
 * @param inner the pointer to the item within an element of the list
 */
public record ItemPath(Optional<String> holder, String list, String inner) {
    private static final Pattern FORM = Pattern.compile("(?:((?:/[^/*]+)*)/(\\*?[^/*]+))?/\\*((?:/[^/*]+)*)");

    /** @param list the name of the list that it is in */
    public record Entry(String list, JsonNode value) {}

    public static ItemPath parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            throw new IllegalArgumentException("must be a JSON pointer with a * for each item, such as /events/*");
        }
        return new ItemPath(Optional.ofNullable(form.group(1)), requireNonNullElse(form.group(2), ""), form.group(3));
    }

    /** Empty if the body has no such list. An element that lacks the inner part is an item as it stands. */
    public Optional<List<Entry>> itemsOf(JsonNode body) {
        Map<String, JsonNode> lists = lists(body);
        List<Entry> items = new ArrayList<>();
        lists.forEach((name, elements) -> elements.forEach(element ->
                items.add(new Entry(name, element.at(inner).isMissingNode() ? element : element.at(inner)))));
        return lists.isEmpty() ? Optional.empty() : Optional.of(items);
    }

    /** The body without its lists of items. */
    public ObjectNode envelopeOf(JsonNode body) {
        if (holder.isEmpty() || !(body instanceof ObjectNode object)) {
            return Json.object();
        }
        ObjectNode envelope = object.deepCopy();
        if (envelope.at(holder.get()) instanceof ObjectNode parent) {
            parent.remove(lists(body).keySet());
        }
        return envelope;
    }

    private Map<String, JsonNode> lists(JsonNode body) {
        if (holder.isEmpty()) {
            return body.isArray() ? Map.of("", body) : Map.of();
        }
        Map<String, JsonNode> lists = new LinkedHashMap<>();
        body.at(holder.get()).forEachEntry((name, value) -> {
            if (value.isArray() && (list.startsWith("*") ? name.endsWith(list.substring(1)) : name.equals(list))) {
                lists.put(name, value);
            }
        });
        return lists;
    }
}
