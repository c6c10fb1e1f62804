/** The SQS queues, and the messages that name jobs. */
@NullMarked
package dev.darban.core.queue;

import org.jspecify.annotations.NullMarked;
