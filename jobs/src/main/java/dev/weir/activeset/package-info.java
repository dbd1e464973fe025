/** The {@code active-set} step. */
@NullMarked
package dev.weir.activeset;

import org.jspecify.annotations.NullMarked;
