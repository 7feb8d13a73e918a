/** The Redis lookup beside storm-redis's and a hand-written one, and the ad campaigns job. */
@NullMarked
package io.stormtune.benchmarks.lookup;

import org.jspecify.annotations.NullMarked;
