package io.stormtune.internal.plan;

import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.topology.StatefulBoltExecutor;
import org.apache.storm.topology.WindowedBoltExecutor;
import org.apache.storm.trident.spout.RichSpoutBatchTriggerer;
import org.apache.storm.trident.topology.MasterBatchCoordinator;
import org.apache.storm.trident.topology.TridentBoltExecutor;

/** What the passes must know of a spout or bolt to treat it rightly. */
public enum ComponentKind {
  /** Storm saves its state, or its tuples, at checkpoints. */
  STATEFUL(StatefulBoltExecutor.class, CheckpointSpout.class),
  /** Storm keeps its tuples until a window closes. */
  WINDOWED(WindowedBoltExecutor.class),
  /** Trident made it, and coordinates it in batches. */
  TRIDENT(TridentBoltExecutor.class, MasterBatchCoordinator.class, RichSpoutBatchTriggerer.class),
  /** Another process does its work, so that {@code execute} only queues. */
  MULTILANG(ShellBolt.class, ShellSpout.class),
  /** The topology names it by class, so only a worker can create it and no host can wrap it. */
  OPAQUE,
  PLAIN;

  @SuppressWarnings("ImmutableEnumChecker") // Never written, and never handed out.
  private final Class<?>[] signs;

  ComponentKind(Class<?>... signs) {
    this.signs = signs;
  }

  /** Returns the kind of a component that has not been prepared or opened. */
  public static ComponentKind of(Object component) {
    return of(SerializedObject.of(component, component.getClass().getName()));
  }

  static ComponentKind of(SerializedObject component) {
    for (ComponentKind kind : values()) {
      for (Class<?> sign : kind.signs) {
        if (component.holds(sign)) {
          return kind;
        }
      }
    }
    return PLAIN;
  }
}
