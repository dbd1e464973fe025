/** Real servers on loopback, started and stopped by the tests and the benchmark. */
@NullMarked
package dev.weir.testkit;

import org.jspecify.annotations.NullMarked;
