/** Creating events, each once, and planning their way to the destinations. */
@NullMarked
package dev.darban.core.event;

import org.jspecify.annotations.NullMarked;
