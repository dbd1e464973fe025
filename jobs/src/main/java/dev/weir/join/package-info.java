/** The {@code join} step. */
@NullMarked
package dev.weir.join;

import org.jspecify.annotations.NullMarked;
