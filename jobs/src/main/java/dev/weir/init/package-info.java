/** Writes a first job file for a data file. */
@NullMarked
package dev.weir.init;

import org.jspecify.annotations.NullMarked;
