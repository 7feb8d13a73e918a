package io.stormtune.metrics.internal.stamp;

import java.util.Iterator;
import java.util.Map;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.hooks.BaseWorkerHook;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.tuple.Fields;

/**
 * Takes the stamp off each stream that has gained a receiver since the topology was instrumented.
 * {@code Testing.completeTopology} adds one to every stream, and swaps spouts for ones that do not
 * stamp. Each worker comes to the same result, before it creates an executor.
 */
final class StampRemoval extends BaseWorkerHook {
  private static final long serialVersionUID = 1L;

  @Override
  public void start(Map<String, Object> conf, WorkerUserContext context) {
    for (String id : context.getComponentIds()) {
      ComponentCommon receiver = context.getComponentCommon(id);
      if (!Stamps.isMeasured(receiver)) {
        receiver
            .get_inputs()
            .keySet()
            .forEach(in -> removeStamp(context.getComponentOutputFields(in)));
      }
    }
  }

  /** All of a worker's contexts share this object, and its iterator is the one way to change it. */
  private static void removeStamp(Fields fields) {
    if (Stamps.isStamped(fields)) {
      for (Iterator<String> names = fields.iterator(); names.hasNext(); ) {
        if (names.next().equals(Stamps.FIELD)) {
          names.remove();
        }
      }
    }
  }
}
