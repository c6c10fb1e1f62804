/** The function behind API Gateway. */
@NullMarked
package dev.darban.receiver;

import org.jspecify.annotations.NullMarked;
