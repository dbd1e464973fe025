/** Runs SQL scripts on an embedded Flink. */
@NullMarked
package dev.weir.table.sql;

import org.jspecify.annotations.NullMarked;
