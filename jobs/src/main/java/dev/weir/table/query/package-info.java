/** Flink SQL queries inside a job. */
@NullMarked
package dev.weir.table.query;

import org.jspecify.annotations.NullMarked;
