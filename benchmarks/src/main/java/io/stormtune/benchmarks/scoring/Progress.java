package io.stormtune.benchmarks.scoring;

import io.stormtune.benchmarks.KafkaListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.kafka.spout.KafkaSpoutMessageId;
import org.apache.storm.kafka.spout.KafkaTupleListener;
import org.jspecify.annotations.Nullable;

/** Times one run in a {@code LocalCluster}, from its first emit to the ack of its last message. */
final class Progress {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Listeners are serialized with the spout, so they find the run here. One runs at a time. */
  private static volatile Progress current = new Progress(0);

  private final int messages;
  private final CountDownLatch unacked;
  private final AtomicReference<@Nullable Clocks> start = new AtomicReference<>();

  private Progress(int messages) {
    this.messages = messages;
    this.unacked = new CountDownLatch(messages);
  }

  /** Begins a run, which every {@link #listener} reports to from now on. */
  static Progress expect(int messages) {
    Progress run = new Progress(messages);
    current = run;
    return run;
  }

  static KafkaTupleListener listener() {
    return new Listener();
  }

  Speed await() throws InterruptedException {
    boolean finished = unacked.await(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    Clocks end = Clocks.read();
    Clocks begin = start.get();
    if (!finished || begin == null) {
      throw new IllegalStateException(unacked.getCount() + " messages were never acked");
    }
    double seconds = (end.wall() - begin.wall()) / 1e9;
    return new Speed(
        messages / seconds,
        (end.allCpu() - begin.allCpu()) / 1e9 / seconds,
        (end.pythonCpu() - begin.pythonCpu()) / 1e9 / seconds);
  }

  /**
   * What a run measured.
   *
   * @param cores used by this JVM, Kafka, Redis and Python together
   */
  record Speed(double perSecond, double cores, double pythonCores) {}

  /** Nanoseconds. */
  private record Clocks(long wall, long allCpu, long pythonCpu) {
    static Clocks read() {
      long wall = System.nanoTime();
      long all = cpu(ProcessHandle.current().info());
      long python = 0;
      for (ProcessHandle child : ProcessHandle.current().descendants().toList()) {
        ProcessHandle.Info info = child.info();
        all += cpu(info);
        python += info.commandLine().orElse("").contains("decrypt.py") ? cpu(info) : 0;
      }
      return new Clocks(wall, all, python);
    }

    private static long cpu(ProcessHandle.Info process) {
      return process.totalCpuDuration().orElse(Duration.ZERO).toNanos();
    }
  }

  private static final class Listener implements KafkaListener {
    private static final long serialVersionUID = 1;

    @Override
    public void onEmit(List<Object> tuple, KafkaSpoutMessageId id) {
      if (current.start.get() == null) {
        current.start.compareAndSet(null, Clocks.read());
      }
    }

    @Override
    public void onAck(KafkaSpoutMessageId id) {
      current.unacked.countDown();
    }
  }
}
