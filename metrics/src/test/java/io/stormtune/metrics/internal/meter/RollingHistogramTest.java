package io.stormtune.metrics.internal.meter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.codahale.metrics.Snapshot;
import io.stormtune.metrics.SetClock;
import io.stormtune.metrics.internal.stamp.StampClock;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RollingHistogramTest {
  /** An edge has at most this many histograms: three of delay, execute and time to ack. */
  private static final int HISTOGRAMS_AN_EDGE = 5;

  @Property(tries = 100, seed = "7")
  void holdsEverythingOfTheLastMinuteAndNothingOlderThanTwo(@ForAll long seed) {
    Random random = new Random(seed);
    SetClock clock = new SetClock();
    clock.set(random.nextLong()); // System.nanoTime() may start anywhere, and overflow.
    RollingHistogram histogram = new RollingHistogram(new StampClock(clock), true);
    List<Long> times = new ArrayList<>();
    long sent = 0;
    for (int step = 0; step < 30; step++) {
      for (int i = random.nextInt(300); i > 0; i--) {
        histogram.record(random.nextInt(1_000_000), clock.nanoTime());
        times.add(clock.nanoTime());
      }
      clock.advance(Duration.ofSeconds(random.nextInt(random.nextInt(5) == 0 ? 200 : 20)));
      if (random.nextBoolean()) {
        assertThat(histogram.getSnapshot().size())
            .isBetween(since(times, clock, 60), since(times, clock, 120));
        sent += histogram.takeUnsent().count();
      }
    }
    assertThat(histogram.getCount())
        .isEqualTo(times.size())
        .isEqualTo(sent + histogram.takeUnsent().count());
  }

  private static int since(List<Long> times, SetClock clock, int seconds) {
    return (int)
        times.stream().filter(time -> clock.nanoTime() - time <= seconds * 1_000_000_000L).count();
  }

  @Property(tries = 100, seed = "7")
  void sumsOfPartsAreTheWhole(@ForAll long seed) {
    Random random = new Random(seed);
    StampClock clock = new StampClock(new SetClock());
    RollingHistogram histogram = new RollingHistogram(clock, true);
    Distribution sum = Distribution.EMPTY;
    for (int part = 0; part < 5; part++) {
      random
          .doubles(random.nextInt(200))
          .forEach(share -> histogram.record((long) Math.pow(1e12, share), 0));
      sum = sum.plus(histogram.takeUnsent());
    }
    Snapshot whole = histogram.getSnapshot();
    assertThat(sum.distinctValues()).isEqualTo(whole.getValues());
    assertThat(sum.mean()).isEqualTo(whole.getMean());
  }

  @Test
  void losesNothingWhileOtherThreadsRecordAndRead() throws Exception {
    RollingHistogram histogram = new RollingHistogram(new StampClock(new SetClock()), true);
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Long> surplus =
        CompletableFuture.supplyAsync(() -> {
          long takenLessRecorded = 0;
          while (!done.get()) {
            histogram.record(1_000, 0);
            takenLessRecorded += histogram.takeUnsent().count() - 1;
          }
          return takenLessRecorded;
        });
    for (int i = 0; i < 1_000_000; i++) {
      histogram.record(i % 100 * 1_000, 0);
    }
    done.set(true);

    assertThat(surplus.get() + histogram.takeUnsent().count()).isEqualTo(1_000_000);
  }

  @Test
  void anEdgeTakesUnder256KilobytesWhateverItRecords() {
    int edges = 200;
    long before = liveHeap();
    List<RollingHistogram> histograms =
        Stream.generate(RollingHistogramTest::fill).limit(edges * HISTOGRAMS_AN_EDGE).toList();
    long bytesAnEdge = (liveHeap() - before) / edges;

    assertThat(bytesAnEdge).isLessThan(256 * 1024);
    assertThat(histograms.get(0).getSnapshot().getMax())
        .isCloseTo(TimeUnit.HOURS.toMicros(1), withinPercentage(1));
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static RollingHistogram fill() {
    SetClock clock = new SetClock();
    RollingHistogram histogram = new RollingHistogram(new StampClock(clock), true);
    for (int minute = 0; minute < 5; minute++) {
      clock.set(minute * 60_000_000_000L);
      for (double nanos = 1e18; nanos > 1; nanos *= 0.97) {
        histogram.record((long) nanos, clock.nanoTime());
      }
    }
    return histogram;
  }
}
