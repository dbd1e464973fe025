/** Tells redelivered events from new ones. */
@NullMarked
package dev.weir.core.deduplicate;

import org.jspecify.annotations.NullMarked;
