/** The darban command. */
@NullMarked
package dev.darban.cli;

import org.jspecify.annotations.NullMarked;
