/**
 * {@link io.stormtune.topology.TunedTopology}: declares a topology, checks it, and gives it the
 * defaults of the internal packages, each of which is a pass over one plan.
 */
@NullMarked
package io.stormtune.topology;

import org.jspecify.annotations.NullMarked;
