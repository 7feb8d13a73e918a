/**
 * Carries commands to the right Redis server and brings back the replies: connections, TLS,
 * Sentinel and Cluster. Start at {@link io.stormtune.redis.internal.client.RoutingClient}.
 *
 * <p>It knows nothing of tuples or folding, and uses neither Storm nor another package of this
 * library.
 */
@NullMarked
package io.stormtune.redis.internal.client;

import org.jspecify.annotations.NullMarked;
