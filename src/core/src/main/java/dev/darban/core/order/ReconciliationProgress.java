package dev.darban.core.order;

import dev.darban.core.table.Item;
import dev.darban.core.table.Table;
import dev.darban.core.table.Update;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How far the latest pass of reconciliation has come.
 *
 * @param cursor when the next order to check was opened
 * @param stalls how many batches in a row failed whole
 * @param finishedAt when the last whole pass ended
 */
public record ReconciliationProgress(
        Instant startedAt,
        boolean running,
        Instant cursor,
        long checked,
        long handedOver,
        Instant pausedUntil,
        long stalls,
        Instant finishedAt) {
    private static final String KEY = "place_reconcile";
    private static final Duration WINDOW = Duration.ofDays(30);

    /** Empty until the schedule has run once. */
    public static Optional<ReconciliationProgress> latest(Table table) {
        return stored(table).map(ReconciliationProgress::read);
    }

    /** Has the worker's next tick start from the beginning. */
    public static void restart(Table table, Instant now) {
        table.update(
                KEY,
                stored -> Update.write(
                        following(stored.map(ReconciliationProgress::read), now).write(), true));
    }

    static Optional<Item> stored(Table table) {
        return table.get(KEY);
    }

    static ReconciliationProgress following(Optional<ReconciliationProgress> earlier, Instant now) {
        return new ReconciliationProgress(
                now,
                true,
                now.minus(WINDOW),
                0,
                0,
                earlier.map(ReconciliationProgress::pausedUntil).orElse(Instant.EPOCH),
                0,
                earlier.map(ReconciliationProgress::finishedAt).orElse(now));
    }

    ReconciliationProgress advanced(Instant to, long moreChecked, long moreHandedOver) {
        return new ReconciliationProgress(
                startedAt, true, to, checked + moreChecked, handedOver + moreHandedOver, pausedUntil, 0, finishedAt);
    }

    ReconciliationProgress paused(Instant until, long stalls) {
        return new ReconciliationProgress(startedAt, true, cursor, checked, handedOver, until, stalls, finishedAt);
    }

    ReconciliationProgress finished(Instant now) {
        return new ReconciliationProgress(startedAt, false, cursor, checked, handedOver, pausedUntil, 0, now);
    }

    static ReconciliationProgress read(Item item) {
        return new ReconciliationProgress(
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
                .put("from", cursor)
                .put("checked", checked)
                .put("handedOver", handedOver)
                .put("paused", pausedUntil)
                .put("stalls", stalls)
                .put("finished", finishedAt);
    }
}
