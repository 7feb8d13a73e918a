package io.stormtune.internal.pacing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class LimitSearchTest {
  private static final long TRIP = MILLISECONDS.toNanos(200);
  private static final double UNQUEUED_MILLIS = 1;
  private static final double CAPACITY_A_MILLISECOND = 200;

  /** The queue is an acker's, which no ledger shows, and the cores are shared. */
  @Property(seed = "1", tries = 30)
  void noiseDoesNotDriveTheLimitUpIntoAQueueThatNobodySees(@ForAll long seed) {
    Random random = new Random(seed);
    LimitSearch search = new LimitSearch(2, SECONDS.toNanos(30));

    for (int trips = 0; trips < 500; trips++) {
      double capacity = CAPACITY_A_MILLISECOND * (0.7 + 0.6 * random.nextDouble());
      long acks = (long) (200 * Math.min(capacity, search.limit() / UNQUEUED_MILLIS));
      Trip trip = new Trip(0);
      trip.advance(TRIP, search.limit());
      trip.recordSettled(acks, acks);
      trip.recordHeldBack();
      trip.record(new Downstream(List.of(), task -> null), false);
      search.next(trip, Integer.MAX_VALUE);

      assertThat(search.limit() / CAPACITY_A_MILLISECOND).as("milliseconds").isLessThan(20);
    }
    assertThat(search.limit()).isGreaterThanOrEqualTo((long) CAPACITY_A_MILLISECOND);
  }
}
