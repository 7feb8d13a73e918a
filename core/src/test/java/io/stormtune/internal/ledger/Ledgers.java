package io.stormtune.internal.ledger;

import io.stormtune.internal.plan.EffectiveSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;

/** What a test needs to keep a {@link Ledger} without a worker. */
public final class Ledgers {
  /** The task that the tuples here come from. */
  public static final int SENDER = 1;

  private static final TopologyContext CONTEXT = executor();
  private static final MessageId ANCHORED = MessageId.makeRootId(1, 1);

  private Ledgers() {}

  /** Returns a context that the tasks of one executor can share. */
  public static TopologyContext executor() {
    Map<String, Object> conf = Map.of(Config.STORM_CLUSTER_MODE, "distributed");
    Map<String, Object> data = new HashMap<>();
    return new TopologyContext(
        null, conf, null, null, null, null, null, null, null, 1, null, null, null, null, data, null,
        null, null);
  }

  /** Opens the ledger of a plain bolt with Storm's default settings. */
  public static Ledger open(Ledger ledger, TopologyContext executor) {
    ledger.open(executor, new EffectiveSettings(Map.of()), false, () -> {});
    return ledger;
  }

  /** Does what a host does before a bolt is prepared, and what the bolt then does. */
  public static void prepareBolt(boolean makesThreads) {
    StartedThreads.watchThisThread();
    if (makesThreads) {
      new Thread(() -> {}).start();
    }
  }

  public static Tuple anchored(Object value) {
    return new TupleImpl(CONTEXT, List.of(value), "sender", SENDER, "default", ANCHORED);
  }

  public static Tuple unanchored() {
    return new TupleImpl(CONTEXT, List.of(), "sender", SENDER, "default");
  }

  public static Tuple tick() {
    return new TupleImpl(CONTEXT, List.of(), "__system", -1, "__tick");
  }
}
