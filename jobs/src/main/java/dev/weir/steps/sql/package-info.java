/** The step {@code sql}. */
@NullMarked
package dev.weir.steps.sql;

import org.jspecify.annotations.NullMarked;
