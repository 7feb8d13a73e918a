package io.stormtune.metrics.internal.advice;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One finding, and what to do about it.
 *
 * @param subject the component, worker or host that it is about
 * @param parallelism the number of executors to give the component, where that is the change
 * @param workers the number of workers to use, where that is the change
 * @param settings the values to give Storm's settings, where that is the change
 * @param command the {@code storm rebalance} command that makes the change, where one can
 * @param recipe Java code that shows the change, where it needs some
 */
public record Advice(
    Cause cause,
    String subject,
    String evidence,
    String change,
    @Nullable Integer parallelism,
    @Nullable Integer workers,
    Map<String, Long> settings,
    @Nullable String command,
    @Nullable String recipe) {
  Advice(Cause cause, String subject, String evidence, String change) {
    this(cause, subject, evidence, change, null, null, Map.of(), null, null);
  }

  /** Returns whether something is wrong, as against wasteful. */
  public boolean isAlarm() {
    return cause.isAlarm();
  }

  /** Returns whether it is about this spout or bolt. A host may have the same name. */
  public boolean isAbout(String component) {
    return cause.isOfComponent() && subject.equals(component);
  }

  Advice withParallelism(int executors, @Nullable String rebalance) {
    return new Advice(
        cause, subject, evidence, change, executors, workers, settings, rebalance, recipe);
  }

  Advice withWorkers(int count, @Nullable String rebalance) {
    return new Advice(
        cause, subject, evidence, change, parallelism, count, settings, rebalance, recipe);
  }

  Advice withSettings(Map<String, Long> values) {
    return new Advice(
        cause,
        subject,
        evidence,
        change,
        parallelism,
        workers,
        new TreeMap<>(values),
        command,
        recipe);
  }

  Advice withRecipe(String code) {
    return new Advice(
        cause, subject, evidence, change, parallelism, workers, settings, command, code);
  }
}
