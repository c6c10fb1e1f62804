/** What is particular to each kind of sender: its signature, its answers, and how its bodies become facts. */
@NullMarked
package dev.darban.core.provider;

import org.jspecify.annotations.NullMarked;
