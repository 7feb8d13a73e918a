package io.stormtune.internal.packing;

/** Tuples for one task, in the order of their emits, and the {@link Window} that they stand in. */
@SuppressWarnings("ArrayRecordComponent") // Parcels are never compared.
sealed interface Parcel {
  /** Returns an array whose first {@link #size} elements are the tuples. */
  PackedTuple[] tuples();

  int size();

  /** A parcel from the same worker, which is handed over as it is. */
  record Local(PackedTuple[] tuples, int size, Window window, long position) implements Parcel {}

  /**
   * A parcel from another worker.
   *
   * @param window the id of the window, or 0 if the sender wants no report for this parcel
   */
  record Remote(PackedTuple[] tuples, int size, int worker, int window, long position)
      implements Parcel {}
}
