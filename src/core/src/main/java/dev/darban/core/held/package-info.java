/** Requests that were refused only for their secret, kept apart until that may have been mended. */
@NullMarked
package dev.darban.core.held;

import org.jspecify.annotations.NullMarked;
