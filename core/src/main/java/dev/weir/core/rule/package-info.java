/** The contract between a keyed step's logic and whatever stores its state and keeps its time. */
@NullMarked
package dev.weir.core.rule;

import org.jspecify.annotations.NullMarked;
