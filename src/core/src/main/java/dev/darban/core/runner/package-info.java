/** Runs jobs: leases, retries, dead letters, replays and the sweeper. */
@NullMarked
package dev.darban.core.runner;

import org.jspecify.annotations.NullMarked;
