package io.stormtune.internal.routing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which worker runs which task, as far as this worker can tell.
 *
 * <p>Storm tells a worker only about the tasks that it sends to, which may leave out its fellow
 * senders. But the default scheduler deals tasks out in turn. If every known task fits that
 * pattern, the others are taken to fit it too.
 */
final class Placement {
  /** Stands for the worker that asks. */
  static final Object HERE = new Object();

  private final Map<Integer, Object> known;
  private final int period;
  private final Map<Integer, Object> byTurn = new HashMap<>();

  Placement(List<Integer> localTasks, Map<Integer, ?> outboundTaskToWorker) {
    List<Integer> local = localTasks.stream().filter(task -> task >= 0).sorted().toList();
    known = new HashMap<>(outboundTaskToWorker);
    local.forEach(task -> known.put(task, HERE));
    period = local.size() > 1 ? local.get(1) - local.get(0) : Set.copyOf(known.values()).size();
    known.forEach((task, worker) -> byTurn.put(task % period, worker));
    if (!known.entrySet().stream()
        .allMatch(t -> t.getValue().equals(byTurn.get(t.getKey() % period)))) {
      byTurn.clear();
    }
  }

  /**
   * Returns an object that is equal for the tasks of one worker, or null if there is no telling.
   */
  @Nullable Object workerOf(int task) {
    Object worker = known.get(task);
    return worker != null ? worker : byTurn.get(task % period);
  }
}
