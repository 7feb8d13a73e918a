package io.stormtune.benchmarks.together;

import io.stormtune.examples.ScoringPipeline;
import io.stormtune.grouping.SkewAwareGrouping;
import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.redis.RedisWrites;
import io.stormtune.testbed.Zipf;
import io.stormtune.topology.TunedTopology;
import io.stormtune.topology.TunedTopologyBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Page views on Zipf 1.2 pages: a spout, two tasks that pass them on, and two that count them. */
final class Views {
  static final Fields FIELDS = new Fields("page", "partition", "offset");
  static final String PARSE = "parse";
  static final int PAGES = 100_000;

  private static final int PARTITIONS = 8;
  private static final int TASKS = 2;
  private static final int[] DRAWS = Zipf.draw(1 << 21, PAGES, 1.2, 8);
  private static final String[] NAMES = new String[PAGES];

  static {
    Arrays.setAll(NAMES, page -> "/page/" + page);
  }

  private Views() {}

  static int pageOf(long view) {
    return DRAWS[(int) (view % DRAWS.length)];
  }

  static String nameOf(int page) {
    return NAMES[page];
  }

  static List<Object> values(long view) {
    return new Values(nameOf(pageOf(view)), (int) (view % PARTITIONS), view / PARTITIONS);
  }

  static String page(Tuple view) {
    return view.getString(0);
  }

  static IRichBolt oncePerId(String redisUri) {
    return RedisSinkBolt.oncePerId(redisUri, new Fields("partition", "offset"), Views::count)
        .build();
  }

  static IRichBolt atLeastOnce(String redisUri) {
    return RedisSinkBolt.atLeastOnce(redisUri, Views::count).build();
  }

  /** Wires the topology with the builder and the grouping. */
  static TunedTopologyBuilder tuned(IRichSpout spout, IRichBolt store) {
    return tuned(spout, new BasicBoltExecutor(new Relay()), store);
  }

  private static TunedTopologyBuilder tuned(IRichSpout spout, IRichBolt parse, IRichBolt store) {
    return TunedTopology.named("views")
        .spout("views", spout, 1)
        .bolt(PARSE, parse, TASKS)
        .from("views")
        .bolt("store", store, TASKS)
        .from(PARSE, SkewAwareGrouping.on("page"));
  }

  static TunedTopologyBuilder measured(IRichSpout spout, IRichBolt store) throws IOException {
    return measured(spout, new BasicBoltExecutor(new Relay()), store);
  }

  static TunedTopologyBuilder measured(IRichSpout spout, IRichBolt parse, IRichBolt store)
      throws IOException {
    return ScoringPipeline.measured(
        tuned(spout, parse, store), Files.createTempDirectory("report"));
  }

  /** Wires the topology with Storm's own groupings. */
  static StormTopology plain(IRichSpout spout, IRichBolt store) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("views", spout);
    builder.setBolt(PARSE, new Relay(), TASKS).localOrShuffleGrouping("views");
    builder.setBolt("store", store, TASKS).fieldsGrouping(PARSE, new Fields("page"));
    return builder.createTopology();
  }

  private static void count(Tuple view, RedisWrites redis) {
    redis.incrBy(page(view), 1);
  }

  private static final class Relay extends BaseBasicBolt {
    private static final long serialVersionUID = 1;

    @Override
    public void execute(Tuple view, BasicOutputCollector collector) {
      collector.emit(new Values(view.getValues().toArray()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(FIELDS);
    }
  }
}
