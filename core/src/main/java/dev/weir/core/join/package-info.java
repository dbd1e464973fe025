/** The interval join. */
@NullMarked
package dev.weir.core.join;

import org.jspecify.annotations.NullMarked;
