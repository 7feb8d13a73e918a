/**
 * Sums the samples of all tasks into the figures of a topology. It is told the time.
 *
 * <p>Of this module, it uses {@code meter}, and {@code stamp} to tell what is measured.
 */
@NullMarked
package io.stormtune.metrics.internal.aggregate;

import org.jspecify.annotations.NullMarked;
