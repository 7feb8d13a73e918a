/**
 * Folds many writes into the fewest commands that have the same effect. Start at {@link
 * io.stormtune.redis.internal.fold.CommandPlan}.
 *
 * <p>It sends nothing, and uses only {@code client}.
 */
@NullMarked
package io.stormtune.redis.internal.fold;

import org.jspecify.annotations.NullMarked;
