package io.stormtune.packing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.LongStream;
import org.apache.storm.Config;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A tuple or a task that takes long holds up nothing that it would not hold up in plain Storm. */
@Tag("slow")
class NoSharedFateTest extends WithStorm {
  private static final int MESSAGES = 5_000;
  private static final List<Long> ONE_IN_A_HUNDRED =
      LongStream.range(0, MESSAGES).filter(n -> n % 100 == 0).boxed().toList();

  @AutoClose("shutdownNow")
  private final ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();

  @Test
  void onlyMessagesThatAreNeverAckedAreReplayed() throws Exception {
    Scripted.Numbers source =
        new Scripted.Numbers(MESSAGES) {
          @Override
          void fail(Object id) {
            collector.emit(new Values(id), id);
          }
        };
    Config config = config(2);
    config.setMessageTimeoutSecs(5);

    submitChain(
        config,
        source,
        (input, collector) -> {
          if (input.getLong(0) % 100 != 0) {
            collector.ack(input);
          }
        });

    eventually().until(() -> source.fails.getOrDefault(MESSAGES - 100L, 0) >= 2);
    assertThat(source.fails.keySet()).containsExactlyInAnyOrderElementsOf(ONE_IN_A_HUNDRED);
    assertThat(source.acked).hasValue(MESSAGES - ONE_IN_A_HUNDRED.size());
  }

  @Test
  void heldTuplesTakeNoMoreOfThePendingLimitThanTheirOwnShare() throws Exception {
    Scripted.Numbers source = new Scripted.Numbers(MESSAGES);
    CountDownLatch released = new CountDownLatch(1);
    Config config = config(2);
    config.setMaxSpoutPending(ONE_IN_A_HUNDRED.size() + 50);
    config.setMessageTimeoutSecs(300);

    submitChain(
        config,
        source,
        (input, collector) -> {
          if (input.getLong(0) % 100 == 0) {
            later.submit(() -> {
              released.await();
              collector.ack(input);
              return null;
            });
          } else {
            collector.ack(input);
          }
        });

    eventually().until(() -> source.acked.get() == MESSAGES - ONE_IN_A_HUNDRED.size());
    released.countDown();
    eventually().until(() -> source.acked.get() == MESSAGES);
    assertThat(source.fails).isEmpty();
  }

  @Test
  void resettingOneTimeoutPutsOffNoOther() throws Exception {
    Scripted.Numbers source = new Scripted.Numbers(3);
    CountDownLatch kept = new CountDownLatch(1);
    Config config = config(2);
    config.setMessageTimeoutSecs(5);

    submitChain(
        config,
        source,
        (input, collector) -> {
          if (input.getLong(0) == 1) {
            later.scheduleAtFixedRate(() -> collector.resetTimeout(input), 0, 1, SECONDS);
            later.schedule(() -> collector.ack(input), 12, SECONDS);
            kept.countDown();
          }
        });

    kept.await();
    eventually().until(() -> source.acked.get() + source.fails.size() == 3);
    assertThat(source.fails).containsOnlyKeys(0L, 2L);
  }

  @Test
  void whatASpoutOrBoltHasEmittedOrAckedLeavesWhileItBlocks() throws Exception {
    CountDownLatch arrived = new CountDownLatch(MESSAGES);
    CountDownLatch never = new CountDownLatch(1);
    Scripted.Source source =
        new Scripted.Source() {
          private boolean done;

          @Override
          void nextTuple() throws InterruptedException {
            for (long n = 0; n < MESSAGES && !done; n++) {
              collector.emit(new Values(n), n);
            }
            done = true;
            arrived.await();
          }
        };
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("source", Scripted.spout(source));
    Scripted.Execute blocksAtTheEnd =
        (input, collector) -> {
          collector.emit(input, input.getValues());
          collector.ack(input);
          if (input.getLong(0) == MESSAGES - 1) {
            never.await();
          }
        };
    Scripted.Execute last =
        (input, collector) -> {
          collector.ack(input);
          arrived.countDown();
        };
    builder.setBolt("middle", Scripted.bolt(blocksAtTheEnd)).shuffleGrouping("source");
    builder.setBolt("last", Scripted.bolt(last)).shuffleGrouping("middle");

    submitPacked(config(1), builder);

    eventually().untilAsserted(() -> assertThat(source.acked).hasValue(MESSAGES));
  }

  @Test
  void aDeactivatedSpoutStillHearsOfItsMessages() throws Exception {
    Scripted.Numbers source = new Scripted.Numbers(MESSAGES);
    Config config = config(2);
    config.setMaxSpoutPending(MESSAGES);
    config.setMessageTimeoutSecs(300);
    String name =
        submitChain(
            config,
            source,
            (input, collector) -> {
              source.deactivated.await();
              if (input.getLong(0) % 100 == 0) {
                collector.fail(input);
              } else {
                collector.ack(input);
              }
            });
    eventually().until(() -> source.emitted.get() == MESSAGES);

    storm.cluster().deactivate(name);

    eventually().until(() -> source.acked.get() + source.fails.size() == MESSAGES);
    assertThat(source.fails.keySet()).containsExactlyInAnyOrderElementsOf(ONE_IN_A_HUNDRED);
  }

  private String submitChain(Config config, Scripted.Source source, Scripted.Execute last)
      throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("source", Scripted.spout(source));
    builder.setBolt("middle", Scripted.forwarding(), 2).shuffleGrouping("source");
    builder.setBolt("last", Scripted.bolt(last), 2).fieldsGrouping("middle", Scripted.FIELDS);
    return submitPacked(config, builder).name();
  }
}
