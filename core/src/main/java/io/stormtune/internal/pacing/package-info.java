/** The adaptive pending limit. It uses the plan, the routing and the ledgers. */
@NullMarked
package io.stormtune.internal.pacing;

import org.jspecify.annotations.NullMarked;
