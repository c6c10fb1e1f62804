/** A small Lambda: functions as child processes behind the Runtime API, fed by a gateway, a queue and a schedule. */
@NullMarked
package dev.darban.local.lambda;

import org.jspecify.annotations.NullMarked;
