/** The command line, and the entry point for {@code flink run}. */
@NullMarked
package dev.weir.cli;

import org.jspecify.annotations.NullMarked;
