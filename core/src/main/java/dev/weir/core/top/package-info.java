/** The best rows of each group. */
@NullMarked
package dev.weir.core.top;

import org.jspecify.annotations.NullMarked;
