/** One verifier and signer for every HMAC signature scheme. */
@NullMarked
package dev.darban.core.signature;

import org.jspecify.annotations.NullMarked;
