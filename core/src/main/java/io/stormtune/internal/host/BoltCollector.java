package io.stormtune.internal.host;

import io.stormtune.internal.ledger.Ledger;
import java.util.Collection;
import java.util.List;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Tuple;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one collector of a hosted bolt, which may call it from any thread. */
final class BoltCollector extends OutputCollector {
  private static final Logger LOG = LoggerFactory.getLogger(BoltCollector.class);

  private final HostedTask task;
  private final Ledger ledger;
  private final Probe.OfBolt probe;
  private volatile boolean warnsOfFailing;

  BoltCollector(OutputCollector storms, HostedTask task, Probe.OfBolt probe, boolean routed) {
    super(storms);
    this.task = task;
    this.ledger = task.ownLedger();
    this.probe = probe;
    this.warnsOfFailing = routed;
  }

  @Override
  public List<Integer> emit(String stream, Collection<Tuple> anchors, List<Object> values) {
    return task.sentTo(super.emit(stream, anchors, probe.stamp(stream, values)));
  }

  @Override
  public void emitDirect(int to, String stream, Collection<Tuple> anchors, List<Object> values) {
    super.emitDirect(to, stream, anchors, probe.stamp(stream, values));
    task.sentTo(to);
  }

  @Override
  public void ack(Tuple held) {
    super.ack(settle(held, true));
  }

  @Override
  public void fail(Tuple held) {
    super.fail(settle(held, false));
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
    super.resetTimeout(input);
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
