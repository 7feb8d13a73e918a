/**
 * The parts that a batching task is made of: its buffer and thread, its rejected tuples, and what
 * it shares with the other tasks of its worker.
 *
 * <p>They know no destination. This package uses Storm, the plan's settings, the ledger's status,
 * and of {@code io.stormtune.batch} only the clock.
 */
@NullMarked
package io.stormtune.internal.batch;

import org.jspecify.annotations.NullMarked;
