/**
 * Judges a topology's figures, and says what to change. It has no clock and no thread.
 *
 * <p>Of this module, it uses {@code aggregate} and the values of {@code meter}.
 */
@NullMarked
package io.stormtune.metrics.internal.advice;

import org.jspecify.annotations.NullMarked;
