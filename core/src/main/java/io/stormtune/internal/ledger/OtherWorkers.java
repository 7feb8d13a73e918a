package io.stormtune.internal.ledger;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The latest news of the other workers. Thread-safe, and told the time.
 *
 * <p>Storm does not show a task its queue. But news travels behind the tuples that it counts, so
 * what a worker has sent to a task here, less what that task has taken from it, is in the queue.
 */
final class OtherWorkers {
  /** Older news is as good as none. */
  private static final long STALE = SECONDS.toNanos(3);

  /** One worker. The arrays run parallel to this worker's ledgers. */
  private static final class Peer {
    final int[] lost;
    final int[] queued;
    WorkerNews news;
    long heardAt;

    Peer(WorkerNews news, int ledgers) {
      this.news = news;
      this.lost = new int[ledgers];
      this.queued = new int[ledgers];
    }
  }

  private record Heard(LedgerReading reading, long at) {}

  private final List<Ledger> here;
  private final AtomicReferenceArray<@Nullable Heard> byTask;
  private final Map<UUID, Peer> peers = new HashMap<>();

  OtherWorkers(List<Ledger> here, int taskIds) {
    this.here = here;
    this.byTask = new AtomicReferenceArray<>(taskIds);
  }

  synchronized void hear(WorkerNews news, long now) {
    Peer peer = peers.get(news.worker());
    boolean first = peer == null;
    if (peer == null) {
      // A worker that has started again takes the place of its former self.
      peers.values().removeIf(old -> overlap(old.news.senders(), news.senders()));
      peer = new Peer(news, here.size());
      peers.put(news.worker(), peer);
    }
    peer.news = news;
    peer.heardAt = now;
    for (int i = 0; i < here.size(); i++) {
      Ledger ledger = here.get(i);
      int missing = news.sent(ledger.asTarget().get(0)) - ledger.receivedFrom(news.senders());
      // Tuples are lost when either worker starts again. An idle task shows how many.
      if (first || ledger.backlog().size() == 0) {
        peer.lost[i] = missing;
      }
      peer.queued[i] = Math.max(0, missing - peer.lost[i]);
    }
    news.readings().forEach(reading -> byTask.set(reading.task(), new Heard(reading, now)));
    sumQueues(now);
  }

  private static boolean overlap(int[] some, int[] sorted) {
    return Arrays.stream(some).anyMatch(task -> Arrays.binarySearch(sorted, task) >= 0);
  }

  private void sumQueues(long now) {
    peers.values().removeIf(peer -> now - peer.heardAt > STALE);
    Map<Backlog, Long> sums = new HashMap<>();
    for (int i = 0; i < here.size(); i++) {
      long sum = 0;
      for (Peer peer : peers.values()) {
        sum += peer.queued[i];
      }
      sums.merge(here.get(i).backlog(), sum, Long::sum);
    }
    sums.forEach(Backlog::setFromOtherWorkers);
  }

  /** Forgets the workers that have fallen silent, and returns the news of the rest. */
  synchronized List<WorkerNews> freshNews(long now) {
    sumQueues(now);
    return peers.values().stream().map(peer -> peer.news).toList();
  }

  /** Returns the latest reading of a task, or null if there is no fresh one. */
  @Nullable DatedReading readingOf(int task, long now) {
    Heard heard = byTask.get(task);
    return heard == null || now - heard.at() > STALE
        ? null
        : new DatedReading(heard.reading(), Math.max(0, now - heard.at()));
  }
}
