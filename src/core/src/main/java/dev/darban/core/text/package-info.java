/** JSON, ids and other text that every feature shares. */
@NullMarked
package dev.darban.core.text;

import org.jspecify.annotations.NullMarked;
