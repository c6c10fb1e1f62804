/** Accepting a request as a delivery, and splitting the delivery into events. */
@NullMarked
package dev.darban.core.delivery;

import org.jspecify.annotations.NullMarked;
