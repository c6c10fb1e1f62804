/** Events: their identity, their subjects' state, their way to the destinations, and finding them again. */
@NullMarked
package dev.darban.core.event;

import org.jspecify.annotations.NullMarked;
