package io.stormtune.internal.host;

import io.stormtune.batch.TaskClock;
import io.stormtune.internal.pacing.Pacer;
import io.stormtune.internal.pacing.Pacing;
import io.stormtune.internal.packing.PackedSpout;
import io.stormtune.internal.packing.Packing;
import io.stormtune.internal.packing.Route;
import java.util.List;
import java.util.Map;
import org.apache.storm.spout.ISpout;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.testing.CompletableSpout;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The one wrapper round a spout. It enforces the adaptive pending limit as Storm does a fixed one,
 * by not calling {@code nextTuple}, and runs the plug-ins.
 */
public class SpoutHost extends ComponentHost implements IRichSpout {
  private static final long serialVersionUID = 1L;

  private transient HostedTask task;
  private transient TaskClock clock;
  private transient Probe.OfSpout probe;
  private transient @Nullable Pacer pacer;
  private transient @Nullable PackedSpout packer;
  private transient ISpout spout;

  private SpoutHost(Contents contents) {
    super(contents);
  }

  /**
   * Wraps the spout in {@code contents}.
   *
   * @param completable whether it is a {@link CompletableSpout}, which its host must then be too
   */
  public static SpoutHost of(Contents contents, boolean completable) {
    return completable ? new Completable(contents) : new SpoutHost(contents);
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector storms) {
    task = new HostedTask(conf, context, contents().kind());
    spout = (ISpout) contents().component();
    clock = TaskClock.of(context);
    Pacing pacing = contents().plugin(Pacing.class);
    // The cluster's settings, the command line and a rebalance can add a limit after build().
    if (pacing != null && !task.settings().hasFixedPendingLimit()) {
      pacer = new Pacer(pacing, task.settings(), context, task.ledgers(), clock.nanoTime());
      task.setPacer(pacer);
    }
    Probe plugin = contents().plugin(Probe.class);
    probe = plugin == null ? new Probe.OfSpout() {} : plugin.attach(task);
    TopologyContext shown = probe.contextFor(context);
    Packing packing = contents().plugin(Packing.class);
    if (packing != null) {
      packer = PackedSpout.start(packing, task.settings(), shown, task.ledgers(), this, storms);
    }
    spout.open(conf, shown, new Collector(storms));
    probe.started();
  }

  @Override
  public void nextTuple() {
    if (packer != null) {
      packer.settle();
    }
    int allowance = pacer == null ? Integer.MAX_VALUE : pacer.allowance(clock.nanoTime());
    if (packer != null) {
      packer.nextTuples(() -> probe.nextTuple(spout), allowance);
    } else if (allowance > 0) {
      probe.nextTuple(spout);
    }
  }

  @Override
  public void ack(Object tracked) {
    spout.ack(settle(tracked, true));
  }

  @Override
  public void fail(Object tracked) {
    spout.fail(settle(tracked, false));
  }

  private Object settle(Object tracked, boolean acked) {
    if (pacer != null) {
      pacer.settled(acked);
    }
    return probe.settled(tracked, acked);
  }

  @Override
  public void activate() {
    probe.setActive(true);
    spout.activate();
  }

  @Override
  public void deactivate() {
    if (packer != null) {
      packer.settle(); // A spout may commit what has been acked.
    }
    probe.setActive(false);
    spout.deactivate();
  }

  @Override
  public void close() {
    // Storm also closes a spout that it has never opened.
    if (probe != null) {
      probe.stopped();
    }
    ((ISpout) contents().component()).close();
  }

  private final class Collector extends SpoutOutputCollector {
    Collector(SpoutOutputCollector storms) {
      super(storms);
    }

    /** Storm's version of this overload goes straight to the delegate. */
    @Override
    public List<Integer> emit(List<Object> values, @Nullable Object id) {
      return emit(Utils.DEFAULT_STREAM_ID, values, id);
    }

    @Override
    public List<Integer> emit(String stream, List<Object> values, @Nullable Object id) {
      List<Integer> tasks = emitPacked(Route.BY_GROUPING, stream, values, id);
      if (tasks == null) {
        tasks = task.sentTo(super.emit(stream, probe.stamp(stream, values), track(id)));
      }
      count(stream, values, id);
      return tasks;
    }

    @Override
    public void emitDirect(int to, String stream, List<Object> values, @Nullable Object id) {
      if (emitPacked(to, stream, values, id) == null) {
        super.emitDirect(to, stream, probe.stamp(stream, values), track(id));
        task.sentTo(to);
      }
      count(stream, values, id);
    }

    /** Returns null if the tuple is for Storm to send, behind all that was packed before it. */
    private @Nullable List<Integer> emitPacked(
        int to, String stream, List<Object> values, @Nullable Object id) {
      if (packer == null) {
        return null;
      }
      Route route = packer.route(stream, id != null);
      if (route == null) {
        packer.flush();
        return null;
      }
      long stamp = probe.stampPacked(stream);
      return packer.emit(route, to, values, track(id), stamp);
    }

    @Override
    public void flush() {
      if (packer != null) {
        packer.flush();
      }
      super.flush();
    }

    @Override
    public long getPendingCount() {
      return super.getPendingCount() + (packer == null ? 0 : packer.size());
    }

    private @Nullable Object track(@Nullable Object id) {
      return id == null ? null : probe.track(id);
    }

    private void count(String stream, List<Object> values, @Nullable Object id) {
      if (pacer != null && id != null) {
        pacer.emitted(values);
      } else if (pacer != null) {
        pacer.emittedWithoutId(stream);
      }
    }
  }

  /** {@code Testing.completeTopology} refuses any other spout, and asks this one when to stop. */
  private static final class Completable extends SpoutHost implements CompletableSpout {
    private static final long serialVersionUID = 1L;

    Completable(Contents contents) {
      super(contents);
    }

    @Override
    public boolean isExhausted() {
      return ((CompletableSpout) contents().component()).isExhausted();
    }

    @Override
    public void startup() {
      ((CompletableSpout) contents().component()).startup();
    }

    @Override
    public void clean() {
      ((CompletableSpout) contents().component()).clean();
    }
  }
}
