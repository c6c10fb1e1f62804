/** Log lines and the metrics that ride on them. */
@NullMarked
package dev.darban.core.telemetry;

import org.jspecify.annotations.NullMarked;
