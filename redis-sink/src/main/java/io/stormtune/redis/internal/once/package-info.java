/**
 * Sends a batch inside a script that remembers what it has applied, so that a replay writes
 * nothing. It uses {@code sink}, {@code fold} and {@code client}.
 */
@NullMarked
package io.stormtune.redis.internal.once;

import org.jspecify.annotations.NullMarked;
