/** The function behind the queue and the schedule. Your own {@code EventHandler} beans go in this module. */
@NullMarked
package dev.darban.worker;

import org.jspecify.annotations.NullMarked;
