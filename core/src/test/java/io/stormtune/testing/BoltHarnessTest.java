package io.stormtune.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;

import com.codahale.metrics.Counter;
import io.stormtune.batch.TaskClock;
import io.stormtune.testing.ScriptedBolt.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BoltHarnessTest {
  @Test
  void recordsEmitsWithTheirAnchorsAndWhatIsSettled() {
    Script script =
        (bolt, input) -> {
          bolt.out.emit("side", input, new Values(input.getValueByField("n")));
          switch (input.getInteger(0)) {
            case 1 -> bolt.out.ack(input);
            case 2 -> bolt.out.fail(input);
            default -> bolt.out.reportError(new IllegalStateException("three"));
          }
        };
    try (BoltHarness harness = harness(script).start()) {
      Tuple one = harness.send(1);
      Tuple two = harness.send(2);
      Tuple three = harness.send(3);

      assertThat(harness.emitted("side"))
          .hasSize(3)
          .startsWith(new Emit("side", List.of(1), List.of(one), OptionalInt.empty()));
      assertThat(harness.emitted("default")).isEmpty();
      assertThat(harness.acked()).containsExactly(one);
      assertThat(harness.failed()).containsExactly(two);
      assertThat(harness.pending()).containsExactly(three);
      assertThat(harness.errors()).extracting(Throwable::getMessage).containsExactly("three");
      assertThatThrownBy(harness::assertSettled).hasMessageContainingAll("1 tuples", "[3]");
    }
  }

  @Test
  void refusesIdsAndSettingsThatStormRefuses() {
    Script idle = (bolt, input) -> {};
    ScriptedBolt reserved = new ScriptedBolt(idle).withDirectStream("__mine");

    assertThatThrownBy(() -> BoltHarness.of(reserved).input("n").start())
        .hasMessageContaining("__mine is not a valid stream id");
    assertThatThrownBy(() -> harness(idle).componentId("__mine").start())
        .hasMessageContaining("__mine is not a valid component id");
    assertThatThrownBy(() -> harness(idle).config("topology.workers", "two").start())
        .hasMessageContaining("TOPOLOGY_WORKERS");
  }

  static Stream<Arguments> brokenRules() {
    return Stream.of(
        rule(
            "called emitDirect on the stream 'default', which is not direct",
            (bolt, input) -> bolt.out.emitDirect(1, new Values(1))),
        rule(
            "acked [1], which it had already acked",
            (bolt, input) -> List.of(input, input).forEach(bolt.out::ack)),
        rule(
            "failed [1], which it had already acked",
            (bolt, input) -> {
              bolt.out.ack(input);
              bolt.out.fail(input);
            }),
        rule(
            "anchored to [1] after acking it",
            (bolt, input) -> {
              bolt.out.ack(input);
              bolt.out.emit(input, new Values(1));
            }),
        rule("the stream 'typo'", (bolt, input) -> bolt.out.emit("typo", new Values(1))),
        rule("whose fields are [value]", (bolt, input) -> bolt.out.emit(new Values(1, 2))),
        rule("only the tuples that it delivered", (bolt, in) -> bolt.out.ack(mock(Tuple.class))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("brokenRules")
  void failsTheTestWhenTheBoltBreaksARuleOnAnyThread(String message, Script script) {
    BoltHarness harness =
        harness((bolt, input) -> CompletableFuture.runAsync(() -> script.run(bolt, input)).join())
            .start();

    assertThatThrownBy(() -> harness.send(1))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(message);
    assertThatThrownBy(harness::close).hasMessageContaining(message);
  }

  @Test
  void runsACopyOfTheBoltAndRefusesOneThatCannotTravel() {
    ArrayList<Object> seen = new ArrayList<>();
    try (BoltHarness harness = harness((bolt, input) -> seen.add(input)).start()) {
      harness.send(1);
    }
    assertThat(seen).isEmpty();

    Object lock = new Object();
    assertThatThrownBy(() -> harness((bolt, input) -> lock.notify()))
        .hasMessageContaining("the bolt cannot be serialized");
  }

  @Test
  void firesEachTickAtItsOwnTime() {
    ScriptedBolt ticking =
        new ScriptedBolt((bolt, tick) -> {
          bolt.out.emit(new Values(Duration.ofNanos(TaskClock.of(bolt.context).nanoTime())));
          bolt.out.ack(tick);
        });
    try (BoltHarness harness =
        BoltHarness.of(ticking.with(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 2)).input("n").start()) {
      harness.advance(Duration.ofMillis(1999));
      assertThat(harness.emitted()).isEmpty();

      harness.advance(Duration.ofMillis(2001));

      assertThat(harness.emitted())
          .flatExtracting(Emit::values)
          .containsExactly(Duration.ofSeconds(2), Duration.ofSeconds(4));
      assertThat(harness.acked()).isEmpty();
    }
  }

  @Test
  void wakesAThreadThatWaitsOnTheTaskClockOnlyWhenItsTimeHasCome() {
    try (BoltHarness harness = harness(ackAfter(Duration.ofMillis(10))).start()) {
      Tuple tuple = harness.send(1);
      harness.advance(Duration.ofMillis(9));
      assertThat(harness.pending()).containsExactly(tuple);

      harness.advance(Duration.ofMillis(1));

      assertThat(harness.awaitAcked(1)).containsExactly(tuple);
    }
  }

  @Test
  void flushesNothingByItselfAndSaysSoWhenItGivesUp() {
    try (BoltHarness harness =
        harness(ackAfter(Duration.ofNanos(1))).patience(Duration.ofMillis(50)).start()) {
      harness.send(1);

      assertThatThrownBy(harness::awaitSettled).hasMessageContaining("call advance()");
      harness.advance(Duration.ofNanos(1));
    }
  }

  @Test
  void letsTheClockRunOnRequest() {
    try (BoltHarness harness = harness(ackAfter(Duration.ofMillis(10))).realTime().start()) {
      Tuple tuple = harness.send(1);

      assertThat(harness.awaitAcked(1)).containsExactly(tuple);
    }
  }

  @Test
  void showsTheBoltItsSettingsIdAndSubscribers() {
    Script script =
        (bolt, input) ->
            Stream.of(
                    bolt.config.get(Config.TOPOLOGY_NAME),
                    bolt.context.maxTopologyMessageTimeout(),
                    bolt.context.getThisComponentId(),
                    bolt.context.getThisTargets().keySet())
                .forEach(value -> bolt.out.emit(new Values(value)));
    try (BoltHarness harness =
        harness(script)
            .config(Config.TOPOLOGY_NAME, "views")
            .config(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 7)
            .componentId("store")
            .subscribe("side")
            .start()) {
      harness.send(1);

      assertThat(harness.emitted())
          .flatExtracting(Emit::values)
          .containsExactly("views", 7, "store", Set.of("side"));
    }
  }

  @Test
  void sendsAnchoredAndUnanchoredTuplesOnEachInput() {
    try (BoltHarness harness =
        harness((bolt, input) -> bolt.out.ack(input))
            .input("users", "changes", new Fields("id", "name"))
            .start()) {
      Tuple change = harness.sendFrom("users", "changes", 1, null);

      assertThat(change.getSourceComponent()).isEqualTo("users");
      assertThat(change.getValueByField("name")).isNull();
      assertThat(change.getMessageId().getAnchors()).hasSize(1);
      assertThat(harness.sendUnanchored(1).getMessageId().getAnchors()).isEmpty();
      assertThat(harness.sendUnanchored(1)).isIn(harness.acked());
      assertThatThrownBy(() -> harness.send(1, 2)).hasMessageContaining("wrong number of fields");
      assertThatThrownBy(() -> harness.sendFrom("users", "typo", 1)).hasMessageContaining("typo");
    }
  }

  @Test
  void findsMetricsByTheirRegisteredNames() {
    try (BoltHarness harness =
        harness((bolt, input) -> bolt.context.registerCounter("seen").inc(5)).start()) {
      harness.send(1);

      assertThat(harness.metric("seen", Counter.class).getCount()).isEqualTo(5);
      assertThatThrownBy(() -> harness.metric("typo", Counter.class))
          .hasMessageContaining("[seen]");
    }
  }

  private static Script ackAfter(Duration wait) {
    return (bolt, input) -> {
      TaskClock clock = TaskClock.of(bolt.context);
      long due = clock.nanoTime() + wait.toNanos();
      Runnable ackWhenDue =
          () -> {
            while (clock.nanoTime() < due) {
              clock.parkUntil(due);
            }
            bolt.out.ack(input);
          };
      new Thread(ackWhenDue).start();
    };
  }

  private static BoltHarness.Builder harness(Script script) {
    return BoltHarness.of(new ScriptedBolt(script)).input("n");
  }

  private static Arguments rule(String message, Script script) {
    return Arguments.of(message, script);
  }
}
