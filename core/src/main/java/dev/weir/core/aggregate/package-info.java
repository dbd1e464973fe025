/** The aggregates. Each is an initial state, an adder, a merger and a result. */
@NullMarked
package dev.weir.core.aggregate;

import org.jspecify.annotations.NullMarked;
