/** Tumbling, sliding, cumulating and session windows, with their lateness rules. */
@NullMarked
package dev.weir.core.window;

import org.jspecify.annotations.NullMarked;
