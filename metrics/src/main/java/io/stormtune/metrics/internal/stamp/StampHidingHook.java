package io.stormtune.metrics.internal.stamp;

import io.stormtune.internal.plan.Names;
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

/**
 * Shows a task hook the values, tuples and message ids that it would see if nothing were measured.
 */
final class StampHidingHook implements ITaskHook {
  private final ITaskHook hook;
  private final UnstampedContext context;

  StampHidingHook(ITaskHook hook, UnstampedContext context) {
    this.hook = hook;
    this.context = context;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext real) {
    hook.prepare(conf, context);
  }

  @Override
  public void cleanup() {
    hook.cleanup();
  }

  @Override
  public void emit(EmitInfo info) {
    boolean stamped = info.values.size() == context.stampedSize(info.stream);
    hook.emit(
        stamped
            ? new EmitInfo(
                StampedValues.strip(info.values), info.stream, info.taskId, info.outTasks)
            : info);
  }

  @Override
  public void spoutAck(SpoutAckInfo info) {
    hook.spoutAck(
        new SpoutAckInfo(
            StampedIds.usersId(info.messageId), info.spoutTaskId, info.completeLatencyMs));
  }

  @Override
  public void spoutFail(SpoutFailInfo info) {
    hook.spoutFail(
        new SpoutFailInfo(
            StampedIds.usersId(info.messageId), info.spoutTaskId, info.failLatencyMs));
  }

  @Override
  public void boltExecute(BoltExecuteInfo info) {
    hook.boltExecute(
        new BoltExecuteInfo(hide(info.tuple), info.executingTaskId, info.executeLatencyMs));
  }

  @Override
  public void boltAck(BoltAckInfo info) {
    hook.boltAck(new BoltAckInfo(hide(info.tuple), info.ackingTaskId, info.processLatencyMs));
  }

  @Override
  public void boltFail(BoltFailInfo info) {
    hook.boltFail(new BoltFailInfo(hide(info.tuple), info.failingTaskId, info.failLatencyMs));
  }

  private Tuple hide(Tuple tuple) {
    boolean stamped =
        !Names.isStormsOwn(tuple.getSourceStreamId()) && Stamps.isStamped(tuple.getFields());
    return stamped ? context.copyOf(tuple, StampedValues.strip(tuple.getValues())) : tuple;
  }
}
