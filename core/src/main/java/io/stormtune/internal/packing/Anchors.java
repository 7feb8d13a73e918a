package io.stormtune.internal.packing;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The messages that a tuple descends from, each with the tuple's edge id in its tree. A bolt that
 * aggregates has one for every input, so nothing here is boxed. It is not changed once sealed.
 */
final class Anchors {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final int[] NO_INDEX = {};

  private long[] rootsAndEdges;
  private int size;

  /** A hash table of positions, counted from 1. It is not needed while the roots only rise. */
  private int[] index = NO_INDEX;

  /** Makes room for this many calls of {@link #link}. */
  Anchors(int most) {
    rootsAndEdges = new long[2 * most];
  }

  int size() {
    return size;
  }

  long root(int position) {
    return rootsAndEdges[2 * position];
  }

  long edge(int position) {
    return rootsAndEdges[2 * position + 1];
  }

  /** Adds an edge. A message stands here once, with the XOR of its edges, as in Storm. */
  void link(long root, long edge) {
    boolean rises = index.length == 0 && (size == 0 || root > root(size - 1));
    int position = rises ? size : positionOf(root);
    size = Math.max(size, position + 1);
    rootsAndEdges[2 * position] = root;
    rootsAndEdges[2 * position + 1] ^= edge;
  }

  /** Returns these anchors without the room that linking needed. */
  Anchors sealed() {
    index = NO_INDEX;
    if (rootsAndEdges.length > 2 * size) {
      rootsAndEdges = Arrays.copyOf(rootsAndEdges, 2 * size);
    }
    return this;
  }

  Map<Long, Long> toMap() {
    Map<Long, Long> edgesByRoot = HashMap.newHashMap(size);
    for (int i = 0; i < size; i++) {
      edgesByRoot.put(root(i), edge(i));
    }
    return edgesByRoot;
  }

  /** Returns where a root is, or reserves the next position for it. */
  private int positionOf(long root) {
    if (index.length == 0) {
      index = new int[2 * Integer.highestOneBit(rootsAndEdges.length)];
      for (int i = 0; i < size; i++) {
        index[slotOf(root(i))] = i + 1;
      }
    }
    int slot = slotOf(root);
    if (index[slot] == 0) {
      index[slot] = size + 1;
    }
    return index[slot] - 1;
  }

  private int slotOf(long root) {
    int mask = index.length - 1;
    int slot = (int) ((root * GOLDEN_RATIO) >>> Integer.SIZE) & mask;
    while (index[slot] != 0 && root(index[slot] - 1) != root) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
