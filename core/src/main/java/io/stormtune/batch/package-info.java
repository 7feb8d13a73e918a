/**
 * Batching by size and by time, with bounded buffers.
 *
 * <p>{@link io.stormtune.batch.BatchingBolt} batches into any store. The other public types are the
 * layers under it, on which the Redis sink and two-stage aggregation are built. This package uses
 * Storm and the parts in {@code io.stormtune.internal.batch}, and knows no store.
 */
@NullMarked
package io.stormtune.batch;

import org.jspecify.annotations.NullMarked;
