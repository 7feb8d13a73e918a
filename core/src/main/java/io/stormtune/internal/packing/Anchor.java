package io.stormtune.internal.packing;

/** What a new tuple descends from: another tuple, or a spout's message. */
interface Anchor {
  /** Returns the {@link RootId} of its message, or 0 if it has none. */
  long root();

  /** Notes the edge id of a tuple that descends from it. */
  void link(long edge);
}
