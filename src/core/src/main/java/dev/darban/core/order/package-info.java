/** The order book: what a merchant expects to be paid, settled on the word of Coinland's API alone. */
@NullMarked
package dev.darban.core.order;

import org.jspecify.annotations.NullMarked;
