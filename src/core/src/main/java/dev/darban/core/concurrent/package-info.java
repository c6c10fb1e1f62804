/** Running blocking calls side by side. */
@NullMarked
package dev.darban.core.concurrent;

import org.jspecify.annotations.NullMarked;
