/** The one DynamoDB table: items, conditional writes, lanes and pieces. */
@NullMarked
package dev.darban.core.table;

import org.jspecify.annotations.NullMarked;
