/**
 * Reads YAML into values that know their line, and gathers every mistake. Internal, like all of
 * this jar.
 */
@NullMarked
package dev.weir.jobfile;

import org.jspecify.annotations.NullMarked;
