/** Stand-ins for AWS and Coinland. Everything here listens on loopback only, and knows nothing of Darban's code. */
@NullMarked
package dev.darban.local;

import org.jspecify.annotations.NullMarked;
