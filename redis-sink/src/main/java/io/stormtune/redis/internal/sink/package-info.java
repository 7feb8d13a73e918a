/**
 * Records a tuple's writes, and sends a batch of them at least once. It uses {@code fold} and
 * {@code client}.
 */
@NullMarked
package io.stormtune.redis.internal.sink;

import org.jspecify.annotations.NullMarked;
