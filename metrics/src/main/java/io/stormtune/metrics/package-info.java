/**
 * Measures how long tuples wait between components, and says what to change.
 *
 * <p>{@link io.stormtune.metrics.QueueDelay} plugs a meter into the host of each spout and bolt.
 * Every few seconds each task sends a sample to {@link io.stormtune.metrics.TuningReport}, which
 * sums the samples into figures, draws advice from the figures, and shows both.
 *
 * <p>This module uses the plan, the hosts and the ledgers of {@code stormtune-core}, and no other
 * block.
 */
@NullMarked
package io.stormtune.metrics;

import org.jspecify.annotations.NullMarked;
