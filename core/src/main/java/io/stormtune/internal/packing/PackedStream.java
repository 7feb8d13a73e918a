package io.stormtune.internal.packing;

import java.util.Map;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.tuple.Fields;

/** What all the tuples have in common that one task emits on one stream. */
record PackedStream(
    String component, int task, String id, Fields fields, GeneralTopologyContext context) {
  /** Keeps the constructor of a tuple from checking it again, which the sender has done. */
  static final GeneralTopologyContext UNCHECKED =
      new GeneralTopologyContext(null, Map.of(), null, null, null, null) {
        @Override
        public boolean doSanityCheck() {
          return false;
        }
      };

  static PackedStream of(GeneralTopologyContext context, int task, String id) {
    String component = context.getComponentId(task);
    return new PackedStream(
        component, task, id, context.getComponentOutputFields(component, id), context);
  }
}
