/**
 * What each task has on its hands. Hosts write it; routing, pacing and the report read it.
 *
 * <p>This package uses only Storm and the plan's settings.
 */
@NullMarked
package io.stormtune.internal.ledger;

import org.jspecify.annotations.NullMarked;
