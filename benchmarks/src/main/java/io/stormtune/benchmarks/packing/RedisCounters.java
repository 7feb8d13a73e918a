package io.stormtune.benchmarks.packing;

import static java.util.stream.Collectors.toMap;

import io.stormtune.benchmarks.sink.Peers;
import io.stormtune.redis.RedisSinkBolt;
import io.stormtune.testbed.RedisServer;
import io.stormtune.testbed.Zipf;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Counts the views of 1,000 pages in a Redis hash, through the sink. */
final class RedisCounters implements Workload {
  private static final String HASH = "views";
  private static final int PAGES = 1_000;

  private final RedisServer server;
  private final IRichBolt store;
  private final List<String> views;

  RedisCounters(RedisServer server) {
    this(
        server,
        RedisSinkBolt.atLeastOnce(
                server.uri(), (view, redis) -> redis.hincrBy(HASH, view.getString(0), 1))
            .build());
  }

  private RedisCounters(RedisServer server, IRichBolt store) {
    this.server = server;
    this.store = store;
    List<String> pages = IntStream.range(0, PAGES).mapToObj(page -> "/page/" + page).toList();
    this.views = Arrays.stream(Zipf.draw(100_000, PAGES, 1, 1)).mapToObj(pages::get).toList();
  }

  @Override
  public String title() {
    return "Counters into the Redis sink";
  }

  @Override
  public Fields fields() {
    return new Fields("page");
  }

  @Override
  public int length() {
    return views.size();
  }

  @Override
  public List<Object> message(int position) {
    return new Values(views.get(position));
  }

  @Override
  public void addBolts(TopologyBuilder builder, Trial trial) {
    server.call(redis -> redis.del(HASH));
    builder.setBolt("store", store, TASKS).shuffleGrouping(SPOUT);
  }

  @Override
  public Optional<Workload> withPipeline() {
    return Optional.of(
        new RedisCounters(server, Peers.foldingPipeline(server.port(), 1_000, HASH)));
  }

  @Override
  public void expect(int position, Consumer<String> key) {
    key.accept(views.get(position));
  }

  @Override
  public Map<String, Long> counted(Trial trial) {
    return server.call(redis -> redis.hgetAll(HASH)).entrySet().stream()
        .collect(toMap(Map.Entry::getKey, page -> Long.valueOf(page.getValue())));
  }
}
