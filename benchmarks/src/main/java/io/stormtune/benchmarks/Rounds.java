package io.stormtune.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ToDoubleFunction;

/**
 * The results of contestants that took turns, so that a noisy machine hits them all alike.
 *
 * @param <R> what one run measures
 */
public final class Rounds<R> {
  private final Map<String, List<R>> results = new LinkedHashMap<>();

  private Rounds() {}

  /** Runs each contestant once a round, in an order that is reversed from round to round. */
  public static <R> Rounds<R> run(int rounds, Map<String, Callable<R>> contestants)
      throws Exception {
    Rounds<R> all = new Rounds<>();
    List<Map.Entry<String, Callable<R>>> order = new ArrayList<>(contestants.entrySet());
    for (int round = 0; round < rounds; round++) {
      for (Map.Entry<String, Callable<R>> contestant : order) {
        all.add(contestant.getKey(), contestant.getValue().call());
      }
      Collections.reverse(order);
    }
    return all;
  }

  /**
   * Runs all contestants at the same time in each round. That is fair only to those that leave the
   * cores idle, and each needs worker slots of its own.
   */
  public static <R> Rounds<R> runAtOnce(int rounds, Map<String, Callable<R>> contestants)
      throws Exception {
    Rounds<R> all = new Rounds<>();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (int round = 0; round < rounds; round++) {
        Iterator<Future<R>> runs = threads.invokeAll(contestants.values()).iterator();
        for (String name : contestants.keySet()) {
          all.add(name, runs.next().get());
        }
      }
    }
    return all;
  }

  private void add(String contestant, R result) {
    results.computeIfAbsent(contestant, _ -> new ArrayList<>()).add(result);
  }

  /** Returns the contestants' names, in the order in which they were given. */
  public List<String> names() {
    return List.copyOf(results.keySet());
  }

  /** Returns the median of one measure over a contestant's runs. */
  public double median(String contestant, ToDoubleFunction<R> measure) {
    List<R> runs = results.get(contestant);
    if (runs == null) {
      throw new IllegalArgumentException(contestant + " is not one of " + names());
    }
    double[] sorted = runs.stream().mapToDouble(measure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
