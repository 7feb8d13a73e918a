package io.stormtune.examples;

import io.stormtune.grouping.HotKey;
import io.stormtune.grouping.SkewAwareGrouping;
import io.stormtune.grouping.TwoStageAggregation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.ILocalCluster;
import org.apache.storm.LocalCluster;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * Counts page views, of which three in five are for the home page.
 *
 * <p>Two bolts get the same views, to show what each task receives under {@code fieldsGrouping} and
 * under {@link SkewAwareGrouping}. A {@link TwoStageAggregation} beside them puts the counts of the
 * split page together again. Results are gathered in static fields, as everything runs in one JVM.
 */
public final class CountWithHotKey {
  static final int VIEWS = 50_000;
  static final Map<Integer, Integer> BEFORE = new ConcurrentSkipListMap<>();
  static final Map<Integer, Integer> AFTER = new ConcurrentSkipListMap<>();
  static final Map<String, Long> TOTALS = new ConcurrentHashMap<>();
  private static final CountDownLatch UNACKED = new CountDownLatch(VIEWS);
  static volatile List<HotKey> hottest = List.of();

  private CountWithHotKey() {}

  /** Runs the topology until all views are counted, and prints the results. Redis is not used. */
  public static void main(String[] args) throws Exception {
    try (LocalCluster cluster = new LocalCluster()) {
      run(cluster);
      System.out.println("Views by task, fieldsGrouping:    " + BEFORE.values());
      System.out.println("Views by task, SkewAwareGrouping: " + AFTER.values());
      System.out.println("Hot keys: " + hottest);
      System.out.println("Views of /home, merged: " + TOTALS.get("/home"));
    }
  }

  static void run(ILocalCluster cluster) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("events", new ViewSpout());
    builder.setBolt("before", new ViewBolt(), 8).fieldsGrouping("events", new Fields("page"));

    SkewAwareGrouping byPage =
        SkewAwareGrouping.on("page").reportingEvery(Duration.ofMillis(10), keys -> hottest = keys);
    builder.setBolt("after", new ViewBolt(), 8).customGrouping("events", byPage);

    TwoStageAggregation.count().by("page").tasks(8, 2).addTo(builder, "views", "events");
    builder.setBolt("show", CountWithHotKey::show).fieldsGrouping("views", new Fields("page"));

    Config config = new Config();
    config.setMaxSpoutPending(2_000);
    cluster.submitTopology("hot-key", config, builder.createTopology());
    if (!UNACKED.await(2, TimeUnit.MINUTES)) {
      throw new IllegalStateException(UNACKED.getCount() + " views were not counted in time");
    }
    // A view is acked when it is merged, so the last totals are still on their way.
    while (TOTALS.values().stream().mapToLong(Long::longValue).sum() < VIEWS) {
      Thread.sleep(10);
    }
  }

  private static void show(Tuple total) {
    TOTALS.put(total.getStringByField("page"), total.getLongByField("count"));
  }

  private static final class ViewSpout extends BaseRichSpout {
    private static final long serialVersionUID = 1;
    private transient SpoutOutputCollector collector;
    private int view;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      this.collector = collector;
    }

    @Override
    public void nextTuple() {
      if (view < VIEWS) {
        collector.emit(new Values(view % 5 < 3 ? "/home" : "/item/" + view % 1_000), view);
        view++;
      }
    }

    @Override
    public void ack(Object id) {
      UNACKED.countDown();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("page"));
    }
  }

  /** Counts what its task receives. */
  private static final class ViewBolt extends BaseBasicBolt {
    private static final long serialVersionUID = 1;
    private transient Map<Integer, Integer> loads;
    private int task;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      loads = context.getThisComponentId().equals("before") ? BEFORE : AFTER;
      task = context.getThisTaskId();
    }

    @Override
    public void execute(Tuple view, BasicOutputCollector collector) {
      loads.merge(task, 1, Integer::sum);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
