package dev.darban.core.order;

import com.fasterxml.jackson.databind.JsonNode;
import dev.darban.core.concurrent.Parallel;
import dev.darban.core.table.Blob;
import dev.darban.core.table.Item;
import dev.darban.core.table.Lane;
import dev.darban.core.text.Ids;
import dev.darban.core.text.Json;
import dev.darban.core.work.Backend;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The orders in the table. Each is one item, so a decision and the event that it owes are written together. */
public final class OrderBook {
    static final Lane OWING = new Lane("owing");
    static final Lane UNPAID = new Lane("unpaid");
    private static final Lane AT_REST = new Lane("orders");
    private static final String PREFIX = "ord_";

    private final Backend backend;

    public OrderBook(Backend backend) {
        this.backend = backend;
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
                        backend.table(), List.of(OWING, UNPAID, AT_REST), Instant.EPOCH, backend.now(), count)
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
        while (true) {
            Optional<Item> stored = backend.table().get(key);
            Order order = stored.map(this::read).orElseGet(() -> new Order(source, reference));
            JsonNode before = OrderItem.write(order);
            change.accept(order);
            if (OrderItem.write(order).equals(before)) {
                return order;
            }
            order.version++;
            if (backend.table().put(write(key, order), stored.map(Item::stamp).orElse(""))) {
                return order;
            }
        }
    }

    private Optional<Order> withKey(String key) {
        return backend.table().get(key).map(this::read).filter(Order::isRegistered);
    }

    private Order read(Item item) {
        return OrderItem.read(Json.readTrusted(backend.blobs().load(Blob.in(item))));
    }

    /** A registered order never expires, which is what keeps it from being paid twice years later. */
    private Item write(String key, Order order) {
        Item item =
                backend.blobs().store(key, Json.bytes(OrderItem.write(order))).addTo(Item.keyed(key));
        if (!order.isRegistered()) {
            return item.expiring(backend.now().plus(backend.settings().get().retention()));
        }
        return (order.owes() ? OWING : order.isWorthChecking() ? UNPAID : AT_REST).add(item, order.openedAt);
    }
}
