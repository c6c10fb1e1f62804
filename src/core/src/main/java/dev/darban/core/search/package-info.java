/** Finding stored events again. */
@NullMarked
package dev.darban.core.search;

import org.jspecify.annotations.NullMarked;
