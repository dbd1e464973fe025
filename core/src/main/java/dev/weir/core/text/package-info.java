/** Reads numbers, times and names as people write them. */
@NullMarked
package dev.weir.core.text;

import org.jspecify.annotations.NullMarked;
