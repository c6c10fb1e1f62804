/** Reading, checking and reloading settings. Each feature declares its own. */
@NullMarked
package dev.darban.core.settings;

import org.jspecify.annotations.NullMarked;
