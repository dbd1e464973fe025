/** Postgres tables, to look in and to write to. */
@NullMarked
package dev.weir.io.jdbc;

import org.jspecify.annotations.NullMarked;
