/** The one model of a topology, which every pass reads and adds to. It uses only Storm. */
@NullMarked
package io.stormtune.internal.plan;

import org.jspecify.annotations.NullMarked;
