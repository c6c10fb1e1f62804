/** Coinland Pay: its webhooks, which are only hints, and its API, which is the authority. */
@NullMarked
package dev.darban.core.provider.coinland;

import org.jspecify.annotations.NullMarked;
