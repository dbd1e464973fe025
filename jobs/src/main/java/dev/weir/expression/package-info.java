/**
 * The {@code where} and {@code compute} steps: Flink SQL expressions, compiled by Flink's planner.
 */
@NullMarked
package dev.weir.expression;

import org.jspecify.annotations.NullMarked;
