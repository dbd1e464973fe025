/** The benchmark: Weir beside the jobs that one would write by hand. Nothing depends on it. */
@NullMarked
package dev.weir.bench;

import org.jspecify.annotations.NullMarked;
