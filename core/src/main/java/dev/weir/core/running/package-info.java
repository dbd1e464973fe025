/** Running aggregates: a result for each row, by key. */
@NullMarked
package dev.weir.core.running;

import org.jspecify.annotations.NullMarked;
