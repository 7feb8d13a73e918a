/**
 * The one wrapper for a spout and the one for a bolt. They join all the other internal packages.
 */
@NullMarked
package io.stormtune.internal.host;

import org.jspecify.annotations.NullMarked;
