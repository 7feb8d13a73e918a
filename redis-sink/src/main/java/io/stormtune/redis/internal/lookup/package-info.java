/**
 * The lookup bolt's work: reads are described, equal ones merged and neighbours fused, sent through
 * the client, perhaps cached, and turned into outputs.
 *
 * <p>Start at {@link io.stormtune.redis.internal.lookup.LookupDestination}. This package uses the
 * client, batching and Caffeine, and knows nothing of writes.
 */
@NullMarked
package io.stormtune.redis.internal.lookup;

import org.jspecify.annotations.NullMarked;
