/** Removes the content of chosen events from everywhere that Darban keeps it. */
@NullMarked
package dev.darban.core.erase;

import org.jspecify.annotations.NullMarked;
