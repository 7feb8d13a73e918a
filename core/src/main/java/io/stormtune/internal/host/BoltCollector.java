package io.stormtune.internal.host;

import io.stormtune.internal.ledger.Ledger;
import io.stormtune.internal.packing.PackedBolt;
import io.stormtune.internal.packing.PackedTuple;
import io.stormtune.internal.packing.Route;
import java.util.Collection;
import java.util.List;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one collector of a hosted bolt, which may call it from any thread. */
final class BoltCollector extends OutputCollector {
  private static final Logger LOG = LoggerFactory.getLogger(BoltCollector.class);

  private final HostedTask task;
  private final Ledger ledger;
  private final Probe.OfBolt probe;
  private final @Nullable PackedBolt packer;
  private volatile boolean warnsOfFailing;

  BoltCollector(
      OutputCollector storms,
      HostedTask task,
      Probe.OfBolt probe,
      @Nullable PackedBolt packer,
      boolean routed) {
    super(storms);
    this.task = task;
    this.ledger = task.ownLedger();
    this.probe = probe;
    this.packer = packer;
    this.warnsOfFailing = routed;
  }

  /** The commonest overload, for which Storm would make a list. */
  @Override
  public List<Integer> emit(String stream, Tuple anchor, List<Object> values) {
    Route route = packer == null ? null : packer.route(stream);
    return packer == null || route == null
        ? super.emit(stream, anchor, values)
        : packer.emit(route, Route.BY_GROUPING, anchor, values, probe.stampPacked(stream));
  }

  @Override
  public List<Integer> emit(String stream, Collection<Tuple> anchors, List<Object> values) {
    List<Integer> tasks = emitPacked(Route.BY_GROUPING, stream, anchors, values);
    return tasks != null
        ? tasks
        : task.sentTo(super.emit(stream, anchors, probe.stamp(stream, values)));
  }

  @Override
  public void emitDirect(int to, String stream, Collection<Tuple> anchors, List<Object> values) {
    if (emitPacked(to, stream, anchors, values) == null) {
      super.emitDirect(to, stream, anchors, probe.stamp(stream, values));
      task.sentTo(to);
    }
  }

  /** Returns null if the tuple is for Storm to send, behind all that was packed before it. */
  private @Nullable List<Integer> emitPacked(
      int to, String stream, Collection<Tuple> anchors, List<Object> values) {
    if (packer == null) {
      return null;
    }
    Route route = packer.route(stream);
    if (route == null) {
      packer.flush();
      return null;
    }
    return packer.emit(route, to, anchors, values, probe.stampPacked(stream));
  }

  @Override
  public void ack(Tuple held) {
    Tuple input = settle(held, true);
    if (packer != null && input instanceof PackedTuple packed) {
      packer.ack(packed);
    } else {
      super.ack(input);
    }
  }

  @Override
  public void fail(Tuple held) {
    Tuple input = settle(held, false);
    if (packer != null && input instanceof PackedTuple packed) {
      packer.fail(packed);
    } else {
      super.fail(input);
    }
    if (warnsOfFailing && ledger.isFailing()) {
      warnsOfFailing = false;
      LOG.warn(
          "Task {}:{} fails most of its tuples. While it does, it gets no more than an even share"
              + " of them, and its gauge routing-failing is 1.",
          task.context().getThisComponentId(),
          task.context().getThisTaskId());
    }
  }

  @Override
  public void resetTimeout(Tuple held) {
    Tuple input = probe.original(held);
    ledger.timeoutReset(input);
    if (packer != null && input instanceof PackedTuple packed) {
      packer.resetTimeout(packed);
    } else {
      super.resetTimeout(input);
    }
  }

  @Override
  public void flush() {
    if (packer != null) {
      packer.flush();
    }
    super.flush();
  }

  @Override
  public void reportError(Throwable error) {
    probe.errorReported(error);
    super.reportError(error);
  }

  private Tuple settle(Tuple held, boolean acked) {
    Tuple input = probe.original(held);
    probe.settled(held, acked);
    ledger.settled(input, acked);
    return input;
  }
}
