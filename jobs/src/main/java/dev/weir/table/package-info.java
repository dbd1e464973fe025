/**
 * The {@code where} and {@code compute} steps: Flink SQL expressions, compiled by Flink's planner.
 */
@NullMarked
package dev.weir.table;

import org.jspecify.annotations.NullMarked;
