/** Deliveries, events and order checks as the table stores them, with the progress of their tasks. */
@NullMarked
package dev.darban.core.job;

import org.jspecify.annotations.NullMarked;
