package io.stormtune.benchmarks.packing;

import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * One task's way through a workload's input, and what became of its messages. Only that task
 * writes, so counting costs it no atomic operation.
 */
final class Source {
  // The unused slots around these keep other tasks' counts off their cache line.
  private static final int TAKEN = 8;
  private static final int ACKED = 9;
  private static final int FAILED = 10;
  private static final int SLOTS = 20;

  private final AtomicLongArray counts = new AtomicLongArray(SLOTS);
  private final Workload workload;
  private final int length;
  private final int start;
  private volatile boolean stopping;
  private volatile boolean stopped;
  private int position;

  Source(Workload workload, int taskIndex) {
    this.workload = workload;
    this.length = workload.length();
    this.start = length / Workload.TASKS * taskIndex;
    this.position = start;
  }

  boolean hasNext() {
    if (stopping) {
      stopped = true;
      return false;
    }
    return true;
  }

  List<Object> next() {
    int current = position;
    position = current + 1 == length ? 0 : current + 1;
    increment(TAKEN);
    return workload.message(current);
  }

  void ack() {
    increment(ACKED);
  }

  void fail() {
    increment(FAILED);
  }

  void stop() {
    stopping = true;
  }

  long taken() {
    return counts.getOpaque(TAKEN);
  }

  long acked() {
    return counts.get(ACKED);
  }

  long failed() {
    return counts.get(FAILED);
  }

  boolean isDrained() {
    return stopped && acked() + failed() == taken();
  }

  long timesTaken(int position) {
    return taken() / length + (Math.floorMod(position - start, length) < taken() % length ? 1 : 0);
  }

  private void increment(int slot) {
    counts.setOpaque(slot, counts.getPlain(slot) + 1);
  }
}
