package dev.darban.core.table;

import dev.darban.core.text.Ids;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;

/** Other people's ids that an item can be found by. Each slot has a sparse index, so an unused one costs nothing. */
public record Aliases(List<String> hashes) {
    public static final Aliases NONE = new Aliases(List.of());

    private static final List<String> SLOTS = List.of("alias1", "alias2", "alias3");

    /** Keeps the first three. They are hashed, because an index key has a size limit and others' ids have none. */
    public static Aliases of(List<String> ids) {
        return new Aliases(
                ids.stream().distinct().limit(SLOTS.size()).map(Ids::hash).toList());
    }

    public static Aliases in(Item item) {
        return new Aliases(SLOTS.stream().filter(item::has).map(item::text).toList());
    }

    /** The keys of the items that have this alias. */
    public static List<String> find(Table table, String id) {
        List<String> keys = new ArrayList<>();
        for (String slot : SLOTS) {
            table.query(QueryRequest.builder()
                            .indexName(slot)
                            .keyConditionExpression(slot + " = :alias")
                            .expressionAttributeValues(
                                    new Item().put(":alias", Ids.hash(id)).attributes()))
                    .forEachRemaining(entry -> keys.add(entry.key()));
        }
        return keys;
    }

    public void addTo(Item item) {
        for (int slot = 0; slot < hashes.size(); slot++) {
            item.put(SLOTS.get(slot), hashes.get(slot));
        }
    }
}
