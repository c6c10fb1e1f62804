/** The commands that show, pause and resume destinations. */
@NullMarked
package dev.darban.cli.destinations;

import org.jspecify.annotations.NullMarked;
