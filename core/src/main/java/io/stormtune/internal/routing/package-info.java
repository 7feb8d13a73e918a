/** Shortest-queue routing in place of shuffle. It uses the plan and the ledgers. */
@NullMarked
package io.stormtune.internal.routing;

import org.jspecify.annotations.NullMarked;
