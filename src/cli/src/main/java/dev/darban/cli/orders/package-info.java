/** The command that lists orders and records an operator's decisions. */
@NullMarked
package dev.darban.cli.orders;

import org.jspecify.annotations.NullMarked;
