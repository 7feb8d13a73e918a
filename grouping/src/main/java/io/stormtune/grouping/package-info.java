/**
 * Routing by key that stays even when some keys are hot, and aggregation behind it.
 *
 * <p>Start at {@link io.stormtune.grouping.SkewAwareGrouping}. This package uses Storm and the
 * batching of {@code core}, and no other block.
 */
@NullMarked
package io.stormtune.grouping;

import org.jspecify.annotations.NullMarked;
