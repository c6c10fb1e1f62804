package dev.darban.core.destination;

import dev.darban.core.concurrent.Parallel;
import dev.darban.core.table.Item;
import dev.darban.core.table.Lane;
import dev.darban.core.table.Table;
import dev.darban.core.table.Update;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.core.exception.SdkException;

/** The destinations' states in the table, cached so that a healthy send costs no read of its own. */
public final class DestinationStates {
    /** No call starts on an older copy, so a pause is in force everywhere this long after it was written. */
    public static final Duration MAX_AGE = Duration.ofSeconds(2);

    private static final int MAX_READS = 3;
    private static final Lane ALL = new Lane("destinations", 1);
    private static final String PREFIX = "dst_";

    private final Table table;
    private final InstantSource clock;
    private final Map<String, Copy> copies = new ConcurrentHashMap<>();

    /** Spares the table from a worker's own threads reading and racing for one item. */
    private final Map<String, Object> locks = new ConcurrentHashMap<>();

    private record Copy(DestinationState state, Instant readAt) {}

    public DestinationStates(Table table, InstantSource clock) {
        this.table = table;
        this.clock = clock;
    }

    /** Never older than {@link #MAX_AGE}: an answer that took longer than that to come is asked for again. */
    public DestinationState recent(String name) {
        return cached(name).orElseGet(() -> {
            synchronized (lock(name)) {
                Optional<DestinationState> state = cached(name);
                for (int reads = 0; state.isEmpty() && reads < MAX_READS; reads++) {
                    read(name);
                    state = cached(name);
                }
                return state.orElseThrow(
                        () -> SdkException.create("the table is too slow to say whether " + name + " is paused", null));
            }
        });
    }

    public DestinationState read(String name) {
        return update(name, state -> state);
    }

    public DestinationState update(String name, UnaryOperator<DestinationState> change) {
        synchronized (lock(name)) {
            Instant readAt = clock.instant();
            DestinationState latest = table.update(PREFIX + name, stored -> {
                DestinationState before =
                        stored.map(DestinationState::read).orElseGet(() -> DestinationState.unknown(name));
                DestinationState after = change.apply(before);
                return after.equals(before)
                        ? Update.none(before)
                        : Update.write(ALL.add(after.addTo(Item.keyed(PREFIX + name)), Instant.EPOCH), after.stored());
            });
            copies.put(name, new Copy(latest, readAt));
            return latest;
        }
    }

    /** Makes no call if the change would leave the recent copy as it is. */
    public void updateIfChanged(String name, UnaryOperator<DestinationState> change) {
        DestinationState known = recent(name);
        if (!change.apply(known).equals(known)) {
            update(name, change);
        }
    }

    /** Every destination that has ever been stored. */
    public List<DestinationState> all() {
        return Parallel.map(
                ALL.oldestFirst(table, 100).toList(),
                8,
                entry -> read(entry.key().substring(PREFIX.length())));
    }

    private Optional<DestinationState> cached(String name) {
        return Optional.ofNullable(copies.get(name))
                .filter(copy -> clock.instant().isBefore(copy.readAt().plus(MAX_AGE)))
                .map(Copy::state);
    }

    private Object lock(String name) {
        return locks.computeIfAbsent(name, unused -> new Object());
    }
}
