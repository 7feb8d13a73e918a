package io.stormtune.internal.pacing;

import io.stormtune.internal.ledger.HeapSize;
import java.util.List;

/** Works out, from a sample of a spout task's messages, how many fit into its part of the heap. */
final class MessageSizes {
  /** A prime, so that a stream which repeats itself is not sampled at one place. */
  private static final int LONGEST_GAP = 251;

  /** Large messages are few, and it matters what they weigh. */
  private static final int SAMPLES_PER_FILL = 64;

  private static final int MEMORY = 32;

  private final long heapBytes;
  private double meanBytes;
  private int samples;
  private int untilSample;
  private long most = Integer.MAX_VALUE;

  MessageSizes(long heapBytes) {
    this.heapBytes = heapBytes;
  }

  void add(List<Object> values) {
    if (--untilSample < 0) {
      samples = Math.min(samples + 1, MEMORY);
      meanBytes += (HeapSize.TUPLE_BYTES + HeapSize.of(values) - meanBytes) / samples;
      most = Math.max(1, (long) (heapBytes / meanBytes));
      untilSample = (int) Math.min(most / SAMPLES_PER_FILL, LONGEST_GAP - 1);
    }
  }

  /** Returns how many messages like the recent ones fit, and at least one. */
  long most() {
    return most;
  }
}
