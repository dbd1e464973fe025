/** Types, rows and keys, and their binary form. Internal, like all of core. */
@NullMarked
package dev.weir.core.row;

import org.jspecify.annotations.NullMarked;
