/** What makes a stream of the rows of a SQL query. */
@NullMarked
package dev.weir.core.query;

import org.jspecify.annotations.NullMarked;
