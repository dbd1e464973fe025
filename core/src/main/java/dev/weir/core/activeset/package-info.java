/** Each key's active members, from activations and deactivations in any order. */
@NullMarked
package dev.weir.core.activeset;

import org.jspecify.annotations.NullMarked;
