/** One verifier and signer for every way in which a sender proves who it is. */
@NullMarked
package dev.darban.core.signature;

import org.jspecify.annotations.NullMarked;
