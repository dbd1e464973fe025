/** The {@code running} step. */
@NullMarked
package dev.weir.running;

import org.jspecify.annotations.NullMarked;
