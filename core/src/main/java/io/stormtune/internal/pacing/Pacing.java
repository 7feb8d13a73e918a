package io.stormtune.internal.pacing;

import java.io.Serializable;
import java.util.Set;

/**
 * Tells a spout's host to keep an adaptive pending limit.
 *
 * @param downstream the bolts that the spout's tuples can reach
 */
public record Pacing(Set<String> downstream, boolean feedsMultilang) implements Serializable {}
