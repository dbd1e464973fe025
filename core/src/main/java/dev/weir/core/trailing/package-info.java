/** Aggregates over the rows just before each row. */
@NullMarked
package dev.weir.core.trailing;

import org.jspecify.annotations.NullMarked;
