package io.stormtune.internal.batch;

/**
 * A destination that needs no store for some tuples. If nothing is ahead of such a tuple, its
 * {@code write} runs at once on the executor's thread, and must give a verdict.
 */
public interface Shortcut {
  /** Returns whether writing what {@code convert} returned would wait for nothing. */
  boolean needsNoStore(Object converted);
}
