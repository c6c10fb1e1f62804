/** Where events go: a URL, an SQS queue or a Java handler. */
@NullMarked
package dev.darban.core.destination;

import org.jspecify.annotations.NullMarked;
