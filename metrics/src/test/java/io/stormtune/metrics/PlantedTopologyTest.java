package io.stormtune.metrics;

import static io.stormtune.metrics.SimulatedWorker.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.stormtune.metrics.internal.advice.Advice;
import io.stormtune.metrics.internal.advice.Cause;
import io.stormtune.metrics.internal.advice.Report;
import io.stormtune.metrics.internal.aggregate.Figures;
import io.stormtune.metrics.internal.render.ReportText;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays every {@link Plant}, packed and not. {@code -Dseeds=20} tries more sizes, rates and times
 * than the one of each that a build does.
 */
@Tag("slow")
class PlantedTopologyTest {
  private static final Duration DEFAULT = Duration.ofSeconds(30);
  private static final Duration SHORT = Duration.ofSeconds(3);

  private static Stream<Arguments> cases(Stream<Plant> plants) {
    return plants.flatMap(plant ->
        LongStream.range(0, Integer.getInteger("seeds", 1))
            .boxed()
            .flatMap(seed ->
                Stream.of(
                    Arguments.of(plant, false, 2 * seed),
                    Arguments.of(plant, true, 2 * seed + 1))));
  }

  static Stream<Arguments> faults() {
    return cases(Stream.concat(Plant.FAILURES.stream(), Plant.BOTTLENECKS.stream()));
  }

  static Stream<Arguments> failures() {
    return cases(Plant.FAILURES.stream());
  }

  static Stream<Arguments> healthy() {
    return cases(Plant.HEALTHY.stream());
  }

  @ParameterizedTest(name = "{0}, packed {1}, seed {2}")
  @MethodSource("faults")
  void aFaultIsNamedFirstWithinTwoIntervalsAndItsAdviceHelps(
      Plant plant, boolean packed, long seed) {
    Scene scene = plant.scene(seed);
    long end = scene.onset + 2 * DEFAULT.toNanos();
    NavigableMap<Long, Report> reports = scene.play(packed, DEFAULT, end);

    Advice advice = assertNamedFirst(plant, scene, reports);

    if (advice.recipe() != null) {
      assertThat(advice.parallelism()).as("tasks of a bolt that may keep state").isNull();
    } else if (advice.parallelism() != null || !advice.settings().isEmpty()) {
      Scene advised = plant.scene(seed);
      advised.follow(advice);
      Report after = advised.play(packed, DEFAULT, end).lastEntry().getValue();
      assertThat(advised.failed).isZero();
      if (!advice.change().contains("there may be more input to come")) {
        // What waits are left under Storm's shuffle have a remedy of their own.
        assertThat(after.alarms())
            .as(describe(plant, packed, seed, after))
            .allMatch(item -> item.cause() == Cause.STALLS);
      }
      if (advice.cause() == Cause.TOO_FEW_TASKS) {
        assertThat(longestWait(after)).isLessThan(longestWait(reports.lastEntry().getValue()));
      }
      if (scene.messageIds) {
        assertThat(advised.acked).isGreaterThan(scene.acked);
      }
    }
  }

  @ParameterizedTest(name = "{0}, packed {1}, seed {2}")
  @MethodSource("failures")
  void aFailureIsNamedWithinTwoShortIntervalsAndClearsWhenMended(
      Plant plant, boolean packed, long seed) {
    Scene scene = plant.scene(seed);
    scene.mendedAt = scene.onset + 2 * SHORT.toNanos();

    NavigableMap<Long, Report> reports = scene.play(packed, SHORT, scene.mendedAt + 20 * SECOND);

    assertNamedFirst(plant, scene, reports.headMap(scene.mendedAt, true));
    Report last = reports.lastEntry().getValue();
    assertThat(last.status())
        .as(describe(plant, packed, seed, last))
        .isEqualTo(Report.Status.HEALTHY);
  }

  @ParameterizedTest(name = "{0}, packed {1}, seed {2}")
  @MethodSource("healthy")
  void whatIsOnlyAwkwardRaisesNoAlarm(Plant plant, boolean packed, long seed) {
    assertNoAlarm(plant, packed, seed, DEFAULT);
  }

  @ParameterizedTest(name = "{0}, packed {1}, seed {2}")
  @MethodSource("healthy")
  void norDoesItAtAShortInterval(Plant plant, boolean packed, long seed) {
    assertNoAlarm(plant, packed, seed, SHORT);
  }

  private static void assertNoAlarm(Plant plant, boolean packed, long seed, Duration interval) {
    Collection<Report> reports = plant.scene(seed).play(packed, interval, 140 * SECOND).values();

    assertThat(reports).isNotEmpty();
    for (Report report : reports) {
      assertThat(report.alarms()).as(describe(plant, packed, seed, report)).isEmpty();
    }
  }

  @Test
  void aPackedTopologyIsCountedInMessages() {
    for (boolean packed : List.of(false, true)) {
      Scene scene = new Scene(1);
      scene.input = seconds -> seconds < 20 && seconds % 1 < 0.02 ? 100 : 0;

      Figures figures = scene.play(packed, DEFAULT, 45 * SECOND).lastEntry().getValue().figures();

      assertThat(scene.acked).isGreaterThan(1_000);
      assertThat(figures.spouts().get(0).completeLatency().count()).isEqualTo(scene.acked);
      for (Figures.Bolt bolt : figures.bolts()) {
        assertThat(
                List.of(
                    bolt.acked(),
                    bolt.delay().count(),
                    bolt.service().count(),
                    bolt.timeToAck().count()))
            .containsOnly(scene.acked);
      }
    }
  }

  /** The first alarm must be the right one, and none may come before the fault. */
  private static Advice assertNamedFirst(
      Plant plant, Scene scene, NavigableMap<Long, Report> reports) {
    Map.Entry<Long, Report> first =
        reports.entrySet().stream()
            .filter(report -> report.getValue().status() == Report.Status.ALARM)
            .findFirst()
            .orElse(reports.lastEntry());
    Report report = first.getValue();
    String text =
        plant
            + ", from "
            + scene.onset / SECOND
            + " s, at "
            + first.getKey() / SECOND
            + " s: "
            + ReportText.of(report);
    assertThat(report.alarms()).as(text).isNotEmpty();
    Advice advice = report.alarms().get(0);
    assertThat(first.getKey()).as(text).isGreaterThan(scene.onset);
    assertThat(advice.cause() + " " + advice.subject())
        .as(text)
        .isEqualTo(plant.cause() + " " + plant.subject());
    assertThat(advice.evidence() + advice.change()).as(text).contains(plant.words());
    for (Report each : reports.values()) {
      assertThat(each.advice().stream().flatMap(item -> item.settings().keySet().stream()))
          .doesNotHaveDuplicates();
    }
    return advice;
  }

  private static long longestWait(Report report) {
    return report.figures().bolts().stream()
        .mapToLong(bolt -> bolt.delay().p99())
        .max()
        .orElseThrow();
  }

  private static String describe(Plant plant, boolean packed, long seed, Report report) {
    return plant
        + ", packed "
        + packed
        + ", seed "
        + seed
        + ", at "
        + report.time()
        + ": "
        + ReportText.of(report);
  }
}
