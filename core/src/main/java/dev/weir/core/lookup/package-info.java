/** Lookups in a table that is read as a stream: a file or a compacted topic. */
@NullMarked
package dev.weir.core.lookup;

import org.jspecify.annotations.NullMarked;
