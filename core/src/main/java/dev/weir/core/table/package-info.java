/** What turns the changes of a table into the rows that an output or a later step needs. */
@NullMarked
package dev.weir.core.table;

import org.jspecify.annotations.NullMarked;
