package io.stormtune.internal.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.stormtune.internal.ledger.LedgerReading;
import io.stormtune.internal.ledger.WorkerNews;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Two workers. Worker w has sender w, and receivers 2 + 2w and 3 + 2w. */
class MeasuredLoadTest {
  private static final List<Integer> RECEIVERS = List.of(2, 3, 4, 5);
  private static final int POINTS = 2_000;

  private final double[] millis = {0, 0, 1, 1, 1, 1};
  private final long[] queued = new long[6];
  private final boolean[] failing = new boolean[6];
  private final double[] sentPerSecond = {1_000, 1_000};
  private Set<Integer> senders = Set.of(0, 1);

  @Test
  void aSlowWorkerGetsWhatMakesItAsBusyAsTheOther() {
    millis[4] = 10;
    millis[5] = 10;
    Arrays.fill(sentPerSecond, 550);

    double[] rates = ratesOfReceivers();

    RECEIVERS.forEach(task -> assertThat(rates[task] * millis[task]).isCloseTo(500, within(10.0)));
  }

  @Test
  void oneBusySenderUsesTheTasksOfBothWorkers() {
    sentPerSecond[0] = 3_000;
    sentPerSecond[1] = 0;

    double[] rates = ratesOfReceivers();

    RECEIVERS.forEach(task -> assertThat(rates[task]).isCloseTo(750, within(10.0)));
  }

  @Test
  void oneSlowTaskInAWorkerWithoutSendersIsSpared() {
    senders = Set.of(0);
    sentPerSecond[1] = 0;
    millis[5] = 10;

    assertThat(ratesOfReceivers()[5]).isCloseTo(1_000 / 31.0, within(2.0));
  }

  @Test
  void aWorkerThatHasFallenBehindGetsLessUntilItHasCaughtUp() {
    queued[4] = 2_000;
    queued[5] = 2_000;

    assertThat(ratesOfReceivers()[4]).isLessThan(250);
  }

  @Test
  void speedsThatDifferALittleOrAtLowLoadMoveNoTupleBetweenWorkers() {
    Arrays.fill(millis, 4, 6, 1.6);
    assertThat(sharesOf(0)).isNull();

    Arrays.fill(millis, 4, 6, 10);
    Arrays.fill(sentPerSecond, 100);
    assertThat(sharesOf(1)).isNull();
  }

  @Test
  void tasksThatFailFastAttractNoTuples() {
    Arrays.fill(sentPerSecond, 1_800);
    Arrays.fill(millis, 4, 6, 0.001);
    Arrays.fill(failing, 4, 6, true);

    assertThat(sharesOf(0)).isNull();
  }

  @Test
  void withoutNewsOfEveryReceiverTheSharesStayEven() {
    Arrays.fill(millis, 2, 4, 10);

    assertThat(sharesOf(0)).isNotNull();
    assertThat(MeasuredLoad.sharesFor(List.of(newsOf(0)), senders, RECEIVERS)).isNull();
    assertThat(MeasuredLoad.sharesFor(List.of(), senders, RECEIVERS)).isNull();
  }

  private double[] ratesOfReceivers() {
    double[] rates = new double[6];
    for (int worker = 0; worker < 2; worker++) {
      Shares shares = sharesOf(worker);
      for (int i = 0; i < POINTS; i++) {
        List<Integer> remote = shares.remoteTaskAt((i + 0.5) / POINTS);
        List<Integer> takers = remote == null ? List.of(2 + 2 * worker, 3 + 2 * worker) : remote;
        for (int task : takers) {
          rates[task] += sentPerSecond[worker] / POINTS / takers.size();
        }
      }
    }
    return rates;
  }

  private Shares sharesOf(int worker) {
    List<WorkerNews> news = new ArrayList<>(List.of(newsOf(0), newsOf(1)));
    Collections.rotate(news, worker);
    return MeasuredLoad.sharesFor(news, senders, RECEIVERS);
  }

  private WorkerNews newsOf(int worker) {
    float[] sent = new float[6];
    Arrays.fill(sent, (float) sentPerSecond[worker] / RECEIVERS.size());
    List<LedgerReading> readings =
        IntStream.of(worker, 2 + 2 * worker, 3 + 2 * worker).mapToObj(this::readingOf).toList();
    return new WorkerNews(UUID.randomUUID(), new int[] {worker}, new int[6], sent, readings);
  }

  private LedgerReading readingOf(int task) {
    LedgerReading.Queue queue = new LedgerReading.Queue(queued[task], millis[task] * 1e6, 0, 0, 1);
    LedgerReading.Held held = new LedgerReading.Held(0, 0, 0, 0, false);
    return new LedgerReading(task, queue, held, 0, 0, 0, failing[task], null);
  }
}
