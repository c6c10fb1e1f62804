/** A sandbox that plays Coinland Pay: its API, its webhooks, and a customer who pays. */
@NullMarked
package dev.darban.local.coinland;

import org.jspecify.annotations.NullMarked;
