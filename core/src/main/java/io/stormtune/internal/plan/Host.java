package io.stormtune.internal.plan;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The wrapper round a spout or bolt. A plan that meets one takes over its contents. */
public interface Host extends Serializable {
  /** Returns what the host was given. */
  Contents contents();

  /**
   * All that a host carries to the worker.
   *
   * @param component the user's spout or bolt
   * @param plugins what the passes have left for the host, at most one of each class
   */
  record Contents(Object component, ComponentKind kind, List<Serializable> plugins)
      implements Serializable {
    /** Returns the plug-in of a type, or null if no pass has left one. */
    public <T> @Nullable T plugin(Class<T> type) {
      for (Serializable plugin : plugins) {
        if (type.isInstance(plugin)) {
          return type.cast(plugin);
        }
      }
      return null;
    }
  }
}
