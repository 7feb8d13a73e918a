/**
 * Unchanged topologies with and without packing, beside Storm tuned by hand and Flink. It may use
 * the public API of every block, and the testbed. Flink's jobs are compiled only in the Maven
 * profile {@code flink}.
 */
@NullMarked
package io.stormtune.benchmarks.packing;

import org.jspecify.annotations.NullMarked;
