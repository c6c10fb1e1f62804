package dev.darban.core.provider.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the person that a WhatsApp item is from or to, among the item's own fields and its change's contacts. */
final class Contacts {
    /** A country's code and a dot. Fields that are meant for a number hold one of these when the business used it. */
    private static final Pattern USER_ID = Pattern.compile("[A-Z]{2}\\.[\\w.]+");

    /** Where a system message has no field for the previous user id, its text ends by naming both. */
    private static final Pattern CHANGED = Pattern.compile(" changed from ([A-Z]{2}\\.[\\w.]{1,200}) to (\\S{1,200})$");

    private final List<JsonNode> contacts;
    private final boolean loneItem;
    private final Map<String, Integer> positions = new HashMap<>();
    private final Set<Integer> used = new HashSet<>();

    Contacts(JsonNode contacts, boolean loneItem) {
        this.contacts = Fields.items(contacts);
        this.loneItem = loneItem;
        for (int position = 0; position < this.contacts.size(); position++) {
            for (String name : List.of("wa_id", "user_id")) {
                positions.putIfAbsent(Fields.id(this.contacts.get(position), name), position);
            }
        }
        positions.remove("");
    }

    /** @param role the prefix of the item's fields that name the person: {@code from}, {@code to} and the like */
    Person of(JsonNode item, String role) {
        return of(
                Fields.id(item, role, role + "_id"),
                Fields.id(item, role + "_user_id"),
                Fields.id(item, role + "_parent_user_id", "parent_" + role + "_user_id"));
    }

    /** The person in a record of their own, such as a group's member, an address book's entry or a change of user id. */
    Person in(JsonNode record) {
        Person person = of(
                        Fields.id(record, "wa_id", "phone_number", "input"),
                        Fields.id(record, "user_id"),
                        Fields.id(record, "parent_user_id"))
                .with("username", Fields.id(record, "username"));
        for (String name : List.of("user_id", "parent_user_id")) {
            person = person.with(Person.PREVIOUS + name, Fields.id(record.path(name), "previous"))
                    .changing(name, Fields.id(record.path(name), "current"));
        }
        return person.name() == null
                ? new Person(person.ids(), Fields.text(record.path("full_name")), person.raw())
                : person;
    }

    Person of(String phone, String userId, String parentId) {
        JsonNode contact = match(userId, phone);
        Person person = new Person(Map.of(), Fields.text(contact.at("/profile/name")), contact)
                .with("user_id", userId)
                .with("user_id", Fields.id(contact, "user_id"))
                .with("wa_id", Fields.id(contact, "wa_id"));
        return addressed(person, phone)
                .with("parent_user_id", parentId)
                .with("parent_user_id", Fields.id(contact, "parent_user_id"))
                .with("username", Fields.id(contact.path("profile"), "username"));
    }

    /** @param address a phone number or a user id */
    static Person addressed(Person person, String address) {
        return USER_ID.matcher(address).matches()
                ? person.with("user_id", address)
                : person.with("wa_id", address).with("phone", address);
    }

    /** The person with the ids from before and after the change that a system message reports. */
    static Person changed(Person before, JsonNode system) {
        Person person = before.with("wa_id", Fields.id(system, "customer"));
        for (String name : List.of("user_id", "wa_id", "parent_user_id")) {
            person = person.with(Person.PREVIOUS + name, Fields.id(system, Person.PREVIOUS + name))
                    .changing(name, Fields.id(system, name, "new_" + name));
        }
        Matcher told = CHANGED.matcher(system.path("body").asText());
        return told.find() && told.group(2).equals(Fields.id(system, "user_id"))
                ? person.with(Person.PREVIOUS + "user_id", told.group(1))
                : person;
    }

    /** The value without these lists, and with only those contacts that no item has named. */
    ObjectNode rest(JsonNode value, List<String> lists) {
        ObjectNode rest = Fields.without(value, lists);
        rest.remove("contacts");
        if (!unused().isEmpty()) {
            rest.putArray("contacts").addAll(unused());
        }
        return rest;
    }

    private List<JsonNode> unused() {
        return IntStream.range(0, contacts.size())
                .filter(position -> !used.contains(position))
                .mapToObj(contacts::get)
                .toList();
    }

    /** A contact's {@code wa_id} can differ from the number, so a lone contact belongs to a lone item in any case. */
    private JsonNode match(String userId, String phone) {
        Integer position = positions.getOrDefault(userId, positions.get(phone));
        if (position == null && loneItem && contacts.size() == 1) {
            position = 0;
        }
        if (position == null) {
            return MissingNode.getInstance();
        }
        used.add(position);
        return contacts.get(position);
    }
}
