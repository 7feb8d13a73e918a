package io.stormtune.packing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongToIntFunction;
import org.apache.storm.Config;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With the last bolt frozen, the senders stop before the heap is full, and go on when it thaws. */
@Tag("slow")
class BackPressureTest extends WithStorm {
  enum Tracking {
    ACKED,
    NO_IDS,
    NO_ACKERS
  }

  private static final int KILOBYTE = 1 << 10;
  private static final int MEGABYTE = 1 << 20;
  private static final long TOO_MANY_BYTES = Runtime.getRuntime().maxMemory() / 6;

  private final AtomicLong bytesMade = new AtomicLong();
  private final AtomicLong tuplesMade = new AtomicLong();
  private final AtomicLong tuplesArrived = new AtomicLong();
  private final AtomicBoolean stopped = new AtomicBoolean();
  private final CountDownLatch thawed = new CountDownLatch(1);
  private final TopologyBuilder builder = new TopologyBuilder();

  @ParameterizedTest(name = "{0} on {1} workers")
  @CsvSource({"ACKED, 2", "NO_IDS, 1", "NO_ACKERS, 1", "NO_ACKERS, 2"})
  void tuplesOfAMegabyte(Tracking tracking, int workers) throws Exception {
    addSpoutOf(tuple -> MEGABYTE, tracking);

    freezeAndThaw(config(workers, tracking));
  }

  @Test
  void tuplesOfAKilobyte() throws Exception {
    addSpoutOf(tuple -> KILOBYTE, Tracking.NO_IDS);

    freezeAndThaw(config(1));
  }

  @Test
  void largeTuplesAmongSmallOnes() throws Exception {
    addSpoutOf(tuple -> tuple % 10 == 9 ? MEGABYTE : 10, Tracking.NO_IDS);

    freezeAndThaw(config(1));
  }

  @Test
  void smallMessagesThatBecomeManyLargeTuples() throws Exception {
    addBoltThatMakes(10, 100 * KILOBYTE, 0);
    Config config = config(1);
    config.setMaxSpoutPending(10_000);

    freezeAndThaw(config);
  }

  /** Storm keeps what a full queue refuses, and sends it only between two calls of a bolt. */
  @Test
  void aQueueOfStormsThatIsFullToo() throws Exception {
    addBoltThatMakes(200, 10, 3);
    Config config = config(1);
    config.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 16);
    config.setMaxSpoutPending(1_000);

    freezeAndThaw(config);
  }

  private static Config config(int workers, Tracking tracking) {
    Config config = config(workers);
    config.setNumAckers(tracking == Tracking.NO_ACKERS ? 0 : 1);
    return config;
  }

  private void addSpoutOf(LongToIntFunction size, Tracking tracking) {
    Scripted.Source source =
        new Scripted.Source() {
          @Override
          void nextTuple() {
            if (mayMakeMore()) {
              long n = tuplesMade.get();
              collector.emit(make(size.applyAsInt(n)), tracking == Tracking.NO_IDS ? null : n);
            }
          }
        };
    builder.setSpout("source", Scripted.spout(source));
    builder.setBolt("middle", Scripted.forwarding()).shuffleGrouping("source");
  }

  private void addBoltThatMakes(int tuples, int bytes, int pauseMillis) {
    Scripted.Source bursts =
        new Scripted.Source() {
          @Override
          void nextTuple() {
            for (int n = 0; n < 1_000 && !stopped.get(); n++) {
              collector.emit(new Values(n), n);
            }
          }
        };
    builder.setSpout("source", Scripted.spout(bursts));
    Scripted.Execute expand =
        (input, collector) -> {
          for (int i = 0; i < tuples && mayMakeMore(); i++) {
            if (pauseMillis > 0) {
              Thread.sleep(pauseMillis);
            }
            collector.emit(input, make(bytes));
          }
          collector.ack(input);
        };
    builder.setBolt("middle", Scripted.bolt(expand)).globalGrouping("source");
  }

  private boolean mayMakeMore() {
    return !stopped.get() && bytesMade.get() < TOO_MANY_BYTES;
  }

  private List<Object> make(int bytes) {
    bytesMade.addAndGet(bytes);
    tuplesMade.incrementAndGet();
    return new Values((Object) new byte[bytes]);
  }

  private void freezeAndThaw(Config config) throws Exception {
    Scripted.Execute frozen =
        (input, collector) -> {
          thawed.await();
          tuplesArrived.incrementAndGet();
          collector.ack(input);
        };
    builder.setBolt("last", Scripted.bolt(frozen)).globalGrouping("middle");
    config.setMessageTimeoutSecs(300);
    submitPacked(config, builder);

    eventually().until(() -> tuplesMade.get() > 0);
    for (long before = 0; tuplesMade.get() > before; Thread.sleep(2_000)) {
      before = tuplesMade.get();
    }
    stopped.set(true);
    thawed.countDown();

    assertThat(bytesMade).as("bytes in flight").hasValueLessThan(TOO_MANY_BYTES);
    eventually().untilAsserted(() -> assertThat(tuplesArrived).hasValue(tuplesMade.get()));
  }
}
