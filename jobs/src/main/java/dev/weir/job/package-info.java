/** From a job file to a validated plan, and from the plan to a Flink graph. */
@NullMarked
package dev.weir.job;

import org.jspecify.annotations.NullMarked;
