/** The commands that find, show and replay events. */
@NullMarked
package dev.darban.cli.events;

import org.jspecify.annotations.NullMarked;
