/**
 * Measures one task, and sends samples of it to the report.
 *
 * <p>Of this module, it uses only {@code stamp}.
 */
@NullMarked
package io.stormtune.metrics.internal.meter;

import org.jspecify.annotations.NullMarked;
