/** Events, orders and replay in a browser, on loopback. */
@NullMarked
package dev.darban.cli.console;

import org.jspecify.annotations.NullMarked;
