package dev.darban.core.held;

import dev.darban.core.table.Item;
import dev.darban.core.table.Table;
import dev.darban.core.table.Update;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Bounds what refused requests may write to the table in a UTC day, across all receivers, since anybody can send them.
 * An instance takes its units in blocks and remembers when there are none left, so a flood costs next to nothing.
 */
final class Allowance {
    /** Write units, each a kilobyte. Used up every day, they cost about 75 cents a month, storage included. */
    static final long DAILY_UNITS = 32_000;

    /** So that forgeries for one source leave room for another's late secret. */
    private static final long UNITS_FOR_A_SOURCE = DAILY_UNITS / 2;

    private static final long BLOCK = 32;
    private static final String KEY = "held_allowance";

    private final Table table;
    private final InstantSource clock;
    private final Map<String, Long> inHand = new HashMap<>();
    private final Map<String, Long> lastSeenLeft = new HashMap<>();
    private long today;

    Allowance(Table table, InstantSource clock) {
        this.table = table;
        this.clock = clock;
    }

    synchronized boolean spend(String source, long units) {
        long day = ChronoUnit.DAYS.between(Instant.EPOCH, clock.instant());
        if (day != today) {
            today = day;
            inHand.clear();
            lastSeenLeft.clear();
        }
        long lacking = units - inHand.getOrDefault(source, 0L);
        if (lacking > 0 && lacking < lastSeenLeft.getOrDefault(source, UNITS_FOR_A_SOURCE)) {
            inHand.merge(source, take(source, lacking), Long::sum);
        }
        if (units > inHand.getOrDefault(source, 0L)) {
            return false;
        }
        inHand.merge(source, -units, Long::sum);
        return true;
    }

    /** Returns at least the units that are lacking, or none. The write that takes them costs one too. */
    private long take(String source, long lacking) {
        return table.update(KEY, stored -> {
            // A receiver whose clock is behind must not start yesterday again.
            Optional<Item> current = stored.filter(item -> item.number("day") >= today);
            Map<String, String> spent = current.map(item -> item.texts("spent")).orElseGet(TreeMap::new);
            long own = Long.parseLong(spent.getOrDefault(source, "0"));
            long left = Math.min(
                    UNITS_FOR_A_SOURCE - own,
                    DAILY_UNITS
                            - spent.values().stream().mapToLong(Long::parseLong).sum());
            lastSeenLeft.put(source, left);
            if (left <= lacking) {
                return Update.none(0L);
            }
            long taken = Math.min(left, Math.max(BLOCK, lacking + 1));
            spent.put(source, Long.toString(own + taken));
            return Update.write(
                    Item.keyed(KEY)
                            .put("day", current.map(item -> item.number("day")).orElse(today))
                            .put("spent", spent),
                    taken - 1);
        });
    }
}
