/**
 * Runs one bolt in a test's own thread: see {@link io.stormtune.testing.BoltHarness}.
 *
 * <p>May use {@code io.stormtune.batch}, and no test framework.
 */
@NullMarked
package io.stormtune.testing;

import org.jspecify.annotations.NullMarked;
