/** The commands that set a deployment up and probe it. */
@NullMarked
package dev.darban.cli.setup;

import org.jspecify.annotations.NullMarked;
