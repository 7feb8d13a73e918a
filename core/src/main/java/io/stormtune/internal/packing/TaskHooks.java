package io.stormtune.internal.packing;

import io.stormtune.internal.plan.Names;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.storm.hooks.ITaskHook;
import org.apache.storm.hooks.info.BoltAckInfo;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.hooks.info.BoltFailInfo;
import org.apache.storm.hooks.info.EmitInfo;
import org.apache.storm.hooks.info.SpoutAckInfo;
import org.apache.storm.hooks.info.SpoutFailInfo;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** Keeps parcels from a task's hooks. The packed task tells them of each tuple instead. */
final class TaskHooks {
  /** What Storm gives a hook as the latency of a tuple that it has not timed. */
  static final long NOT_TIMED = -1;

  private final List<ITaskHook> hooks;
  private int blinded;

  TaskHooks(TopologyContext context) {
    this.hooks = context.getHooks();
    hideParcels();
  }

  /** Returns whether there is any hook. User code may add one at any time. */
  boolean any() {
    hideParcels();
    return blinded > 0;
  }

  void hideParcels() {
    if (blinded < hooks.size()) {
      blindNewHooks();
    }
  }

  /** Returns a transport that hides itself from a hook, however recently that was added. */
  Transport hide(Transport transport) {
    return new Transport() {
      @Override
      public void sendParcel(List<Object> values, @Nullable Collection<Tuple> anchors) {
        hideParcels();
        transport.sendParcel(values, anchors);
      }

      @Override
      public void sendNote(int channelTask, List<Object> values) {
        hideParcels();
        transport.sendNote(channelTask, values);
      }
    };
  }

  private synchronized void blindNewHooks() {
    for (; blinded < hooks.size(); blinded++) {
      hooks.set(blinded, new BlindToParcels(hooks.get(blinded)));
    }
  }

  private record BlindToParcels(ITaskHook hook) implements ITaskHook {
    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      hook.prepare(conf, context);
    }

    @Override
    public void cleanup() {
      hook.cleanup();
    }

    @Override
    public void emit(EmitInfo info) {
      if (!Names.isOurs(info.stream)) {
        hook.emit(info);
      }
    }

    @Override
    public void spoutAck(SpoutAckInfo info) {
      hook.spoutAck(info);
    }

    @Override
    public void spoutFail(SpoutFailInfo info) {
      hook.spoutFail(info);
    }

    @Override
    public void boltExecute(BoltExecuteInfo info) {
      if (!Names.isOurs(info.tuple.getSourceStreamId())) {
        hook.boltExecute(info);
      }
    }

    @Override
    public void boltAck(BoltAckInfo info) {
      if (!Names.isOurs(info.tuple.getSourceStreamId())) {
        hook.boltAck(info);
      }
    }

    @Override
    public void boltFail(BoltFailInfo info) {
      if (!Names.isOurs(info.tuple.getSourceStreamId())) {
        hook.boltFail(info);
      }
    }
  }
}
