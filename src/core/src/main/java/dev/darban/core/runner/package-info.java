/** Runs jobs: leases, retries, dead letters and the sweeper. */
@NullMarked
package dev.darban.core.runner;

import org.jspecify.annotations.NullMarked;
