package io.stormtune.internal.pacing;

import java.io.Serializable;
import java.util.Set;

/**
 * Tells a spout's host to keep an adaptive pending limit.
 *
 * @param downstream the bolts that the spout's tuples can reach
 * @param routed those of them whose every input has shortest-queue routing
 * @param opaque those of them that keep no ledger
 */
public record Pacing(Set<String> downstream, Set<String> routed, Set<String> opaque)
    implements Serializable {}
