package dev.darban.core.order;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.concurrent.Parallel;
import dev.darban.core.table.Blob;
import dev.darban.core.table.Blobs;
import dev.darban.core.table.Item;
import dev.darban.core.table.Lane;
import dev.darban.core.table.Table;
import dev.darban.core.table.Update;
import dev.darban.core.text.Ids;
import dev.darban.core.text.Json;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The orders in the table. Each is one item, so a decision and the event that it must emit are written together. */
public final class OrderBook {
    static final Lane OUTBOX = new Lane("owing");
    static final Lane UNPAID = new Lane("unpaid");
    private static final Lane AT_REST = new Lane("orders");
    private static final String PREFIX = "ord_";

    private final Table table;
    private final Blobs blobs;
    private final InstantSource clock;

    public OrderBook(Table table, Blobs blobs, InstantSource clock) {
        this.table = table;
        this.blobs = blobs;
        this.clock = clock;
    }

    /** Index entries of the lane's orders that were opened since then. {@link #listed} reads an entry's order. */
    Stream<Item> oldestFirst(Lane lane, Instant since) {
        return lane.oldestFirst(table, since, clock.instant());
    }

    static String hash(String source, String reference) {
        return Ids.hash(source, reference);
    }

    /** Finds registered orders only. */
    public Optional<Order> find(String source, String reference) {
        return withHash(hash(source, reference));
    }

    public List<Order> newest(int count) {
        List<Item> entries = Lane.newestFirst(
                        table, List.of(OUTBOX, UNPAID, AT_REST), Instant.EPOCH, clock.instant(), count)
                .limit(count)
                .toList();
        return Parallel.map(entries, 16, this::listed).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    Optional<Order> withHash(String hash) {
        return withKey(PREFIX + hash);
    }

    Optional<Order> listed(Item entry) {
        return withKey(entry.key());
    }

    /** Applies the change to the latest version, again if another writer came between, and returns the result. */
    Order change(String source, String reference, Consumer<Order> change) {
        String key = PREFIX + hash(source, reference);
        return table.update(key, stored -> {
            Order order = stored.map(this::read).orElseGet(() -> new Order(source, reference));
            JsonNode before = OrderItem.write(order);
            change.accept(order);
            if (OrderItem.write(order).equals(before)) {
                return Update.none(order);
            }
            order.version++;
            return Update.write(write(key, order), order);
        });
    }

    private Optional<Order> withKey(String key) {
        return table.get(key).map(this::read).filter(Order::isRegistered);
    }

    private Order read(Item item) {
        return OrderItem.read(Json.readTrusted(blobs.load(Blob.in(item))));
    }

    /** A registered order never expires, which is what keeps it from being paid twice years later. */
    private Item write(String key, Order order) {
        Item item = blobs.storeInline(key, Json.bytes(OrderItem.write(order))).addTo(Item.keyed(key));
        if (!order.isRegistered()) {
            return item.expiring(clock.instant().plus(table.retention()));
        }
        return (order.hasOutboxEntries() ? OUTBOX : order.isWorthChecking() ? UNPAID : AT_REST)
                .add(item, order.openedAt);
    }
}
