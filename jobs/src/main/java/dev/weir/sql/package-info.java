/** Runs SQL scripts on an embedded Flink. */
@NullMarked
package dev.weir.sql;

import org.jspecify.annotations.NullMarked;
