package io.stormtune.internal.plan;

import org.apache.storm.utils.Utils;

/** Tells the user's components and streams from those that Storm or we have added. */
public final class Names {
  /**
   * Begins the id of all that we add. Storm numbers tasks in the order of their components' ids,
   * and this sorts last, so the user's tasks keep their numbers.
   */
  public static final String OURS = "~stormtune";

  private Names() {}

  public static boolean isOurs(String id) {
    return id.startsWith(OURS);
  }

  /** Returns whether an id is that of ticks, acks, checkpoints, Trident's batches and the like. */
  public static boolean isStormsOwn(String id) {
    return Utils.isSystemId(id) || id.startsWith("$");
  }
}
