package dev.darban.core.table;

import java.util.Optional;

/** What a change to one item has decided: the item to write, if any, and what to tell its caller. */
public record Update<R>(Optional<Item> item, R result) {
    public static <R> Update<R> write(Item item, R result) {
        return new Update<>(Optional.of(item), result);
    }

    public static <R> Update<R> none(R result) {
        return new Update<>(Optional.empty(), result);
    }
}
