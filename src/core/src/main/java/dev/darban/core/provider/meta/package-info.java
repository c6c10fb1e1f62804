/** Meta: WhatsApp, Messenger, Instagram and Pages. */
@NullMarked
package dev.darban.core.provider.meta;

import org.jspecify.annotations.NullMarked;
