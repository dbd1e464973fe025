/** What a step is, and what it is given to read its settings and to join the Flink graph. */
@NullMarked
package dev.weir.step;

import org.jspecify.annotations.NullMarked;
