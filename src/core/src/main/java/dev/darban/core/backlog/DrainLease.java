package dev.darban.core.backlog;

import dev.darban.core.table.Item;
import dev.darban.core.table.Table;
import dev.darban.core.table.Update;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/**
 * Who is draining a destination's waiting list, or else which message waits to. There is one for each destination,
 * which is what makes its limits hold across all workers.
 *
 * @param until when the lease ends or, if it is not held, when the message comes back
 */
record DrainLease(String messageId, boolean isHeld, Instant until, Pace pace) {
    private static final String PREFIX = "drn_";

    static Optional<DrainLease> find(Table table, String destination) {
        return table.get(PREFIX + destination).map(DrainLease::read);
    }

    /** Stores what the change makes of the lease, and returns it. Empty if the change declined. */
    static Optional<DrainLease> update(
            Table table, String destination, Function<DrainLease, Optional<DrainLease>> change) {
        return table.update(PREFIX + destination, stored -> {
            Optional<DrainLease> next = change.apply(
                    stored.map(DrainLease::read).orElse(new DrainLease("", false, Instant.EPOCH, Pace.FULL)));
            return new Update<>(next.map(lease -> lease.write(destination)), next);
        });
    }

    boolean isInForce(Instant now) {
        return isHeld && now.isBefore(until);
    }

    /** Whether another message will be back by then, which makes this one needless. */
    boolean isCovered(String otherThan, Instant by, Instant now) {
        return !messageId.equals(otherThan) && now.isBefore(until) && !until.isAfter(by);
    }

    private static DrainLease read(Item item) {
        return new DrainLease(item.text("message"), item.number("held") == 1, item.time("until"), Pace.read(item));
    }

    private Item write(String destination) {
        return pace.addTo(Item.keyed(PREFIX + destination)
                .put("message", messageId)
                .put("held", isHeld ? 1 : 0)
                .put("until", until));
    }
}
