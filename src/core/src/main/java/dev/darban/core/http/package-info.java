/** Requests as they arrive, the answers to them, and calls to other people's servers. */
@NullMarked
package dev.darban.core.http;

import org.jspecify.annotations.NullMarked;
