package io.stormtune.internal.packing;

/**
 * Tuples for one task, in the order of their emits, as that task reads them. Each tuple is made
 * just before it is executed, so that it is still in the cache then.
 */
sealed interface Parcel permits LocalParcel.Reader, WireParcel.Reader {
  int size();

  /** Returns the next tuple. Call it {@link #size} times. */
  PackedTuple next();
}
