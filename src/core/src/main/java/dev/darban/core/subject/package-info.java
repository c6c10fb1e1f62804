/** State that is merged from several events about one thing, whatever their order. */
@NullMarked
package dev.darban.core.subject;

import org.jspecify.annotations.NullMarked;
