package io.stormtune.benchmarks.packing;

import java.util.HashMap;
import java.util.Map;

/** One task's counts by key. Others may read them once the task has nothing left to do. */
final class Counts {
  private final Map<String, long[]> cells = new HashMap<>();

  void increment(String key) {
    cell(key)[0]++;
  }

  /** Returns the array whose one element is the key's count, for a task with only one key. */
  long[] cell(String key) {
    long[] cell = cells.get(key);
    if (cell == null) {
      cell = new long[1];
      cells.put(key, cell);
    }
    return cell;
  }

  void addTo(Map<String, Long> totals) {
    cells.forEach((key, cell) -> totals.merge(key, cell[0], Long::sum));
  }
}
