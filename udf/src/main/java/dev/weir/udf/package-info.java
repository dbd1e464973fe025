/**
 * Weir's functions for Flink SQL. The SQL names and class names in sql/init.sql are public; the
 * rest is internal.
 */
@NullMarked
package dev.weir.udf;

import org.jspecify.annotations.NullMarked;
