/** Settings from the environment and the function's secret, checked and reloadable. */
@NullMarked
package dev.darban.core.settings;

import org.jspecify.annotations.NullMarked;
