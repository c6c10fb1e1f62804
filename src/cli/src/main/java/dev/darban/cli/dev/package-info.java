/** {@code darban dev}: the real functions on stand-ins. */
@NullMarked
package dev.darban.cli.dev;

import org.jspecify.annotations.NullMarked;
