/**
 * Shows a report as a page, as JSON and as text.
 *
 * <p>Of this module, it uses {@code advice}, {@code aggregate} and the values of {@code meter}.
 */
@NullMarked
package io.stormtune.metrics.internal.render;

import org.jspecify.annotations.NullMarked;
