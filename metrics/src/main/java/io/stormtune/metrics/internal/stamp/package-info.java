/**
 * Puts the time of an emit on each tuple, and keeps users' code from seeing it.
 *
 * <p>This package uses no other of this module.
 */
@NullMarked
package io.stormtune.metrics.internal.stamp;

import org.jspecify.annotations.NullMarked;
