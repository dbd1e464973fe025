/** The {@code deduplicate} step. */
@NullMarked
package dev.weir.deduplicate;

import org.jspecify.annotations.NullMarked;
