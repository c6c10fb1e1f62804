/** The sends that wait for a destination, and the one job for each destination that works through them. */
@NullMarked
package dev.darban.core.backlog;

import org.jspecify.annotations.NullMarked;
