/** An operator's two decisions on stored work: to try it again, or to give it up. */
@NullMarked
package dev.darban.core.replay;

import org.jspecify.annotations.NullMarked;
