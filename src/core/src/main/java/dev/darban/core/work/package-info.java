/** Jobs and the one runner that leases, retries, dead-letters and sweeps them. */
@NullMarked
package dev.darban.core.work;

import org.jspecify.annotations.NullMarked;
