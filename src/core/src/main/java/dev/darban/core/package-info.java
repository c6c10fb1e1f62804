/** Every rule of Darban. {@link dev.darban.core.Receiver} and {@link dev.darban.core.Worker} put the features together. */
@NullMarked
package dev.darban.core;

import org.jspecify.annotations.NullMarked;
