package dev.darban.core.order;

import dev.darban.core.table.Item;
import dev.darban.core.table.Table;
import dev.darban.core.work.Backend;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How far the latest round of reconciliation has come.
 *
 * @param place when the next order to check was opened
 * @param stalls how many batches in a row failed whole
 * @param finishedAt when the last whole round ended
 */
public record Round(
        Instant startedAt,
        boolean running,
        Instant place,
        long checked,
        long handedOver,
        Instant pausedUntil,
        long stalls,
        Instant finishedAt) {
    private static final String KEY = "place_reconcile";
    private static final Duration WINDOW = Duration.ofDays(30);

    /** Empty until the schedule has run once. */
    public static Optional<Round> latest(Table table) {
        return stored(table).map(Round::read);
    }

    /** Has the worker's next tick start from the beginning. */
    public static void request(Backend backend) {
        Optional<Item> stored;
        do {
            stored = stored(backend.table());
        } while (!backend.table()
                .put(
                        following(stored.map(Round::read), backend.now()).write(),
                        stored.map(Item::stamp).orElse("")));
    }

    static Optional<Item> stored(Table table) {
        return table.get(KEY);
    }

    static Round following(Optional<Round> earlier, Instant now) {
        return new Round(
                now,
                true,
                now.minus(WINDOW),
                0,
                0,
                earlier.map(Round::pausedUntil).orElse(Instant.EPOCH),
                0,
                earlier.map(Round::finishedAt).orElse(now));
    }

    Round advanced(Instant to, long moreChecked, long moreHandedOver) {
        return new Round(
                startedAt, true, to, checked + moreChecked, handedOver + moreHandedOver, pausedUntil, 0, finishedAt);
    }

    Round paused(Instant until, long stalls) {
        return new Round(startedAt, true, place, checked, handedOver, until, stalls, finishedAt);
    }

    Round finished(Instant now) {
        return new Round(startedAt, false, place, checked, handedOver, pausedUntil, 0, now);
    }

    static Round read(Item item) {
        return new Round(
                item.time("started"),
                item.number("running") == 1,
                item.time("from"),
                item.number("checked"),
                item.number("handedOver"),
                item.time("paused"),
                item.number("stalls"),
                item.time("finished"));
    }

    Item write() {
        return Item.keyed(KEY)
                .put("started", startedAt)
                .put("running", running ? 1 : 0)
                .put("from", place)
                .put("checked", checked)
                .put("handedOver", handedOver)
                .put("paused", pausedUntil)
                .put("stalls", stalls)
                .put("finished", finishedAt);
    }
}
