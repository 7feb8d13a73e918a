package io.stormtune.testbed;

import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.LocalCluster;
import org.apache.storm.StormTimer;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;

/** A {@link LocalCluster} that starts, kills topologies and closes quickly. */
public final class LocalStorm implements AutoCloseable {
  private static final int WORKER_SLOTS = 4;

  /** The exit status that Storm itself uses. */
  private static final int TIMER_FAILED = 20;

  private final LocalCluster cluster;

  private LocalStorm(LocalCluster cluster) {
    this.cluster = cluster;
  }

  /**
   * Starts a cluster of one supervisor with four worker slots. Messages time out as on a real
   * cluster; a plain {@code LocalCluster} turns that off.
   */
  public static LocalStorm start() throws Exception {
    return new LocalStorm(
        new LocalCluster.Builder()
            .withSupervisors(1)
            .withPortsPerSupervisor(WORKER_SLOTS)
            .withDaemonConf(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true)
            .withDaemonConf(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS, 1)
            .withDaemonConf(DaemonConfig.SUPERVISOR_MONITOR_FREQUENCY_SECS, 1)
            .withDaemonConf(DaemonConfig.NIMBUS_MONITOR_FREQ_SECS, 1)
            .build());
  }

  public LocalCluster cluster() {
    return cluster;
  }

  /** Submits a topology, which runs until the result is closed. */
  public Running submit(String name, Map<String, Object> config, StormTopology topology)
      throws Exception {
    cluster.submitTopology(name, config, topology);
    return () -> kill(name);
  }

  /** Kills a topology, and waits until its workers have shut down. */
  public void kill(String name) throws Exception {
    String id = cluster.getTopologySummaryByName(name).get_id();
    forgiveClosedTimers();
    KillOptions now = new KillOptions();
    now.set_wait_secs(0);
    cluster.killTopologyWithOpts(name, now);
    long deadline = System.nanoTime() + 60_000_000_000L;
    while (isListed(id) || (cluster.getTopologySummaries().isEmpty() && hasExecutors())) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException(name + " still runs a minute after it was killed");
      }
      Thread.sleep(50);
    }
  }

  @Override
  public void close() throws Exception {
    forgiveClosedTimers();
    cluster.close();
  }

  /**
   * A timer of Storm's that is closed while it runs a task fails to schedule the next, and ends the
   * JVM. The one for producer batches runs every millisecond.
   */
  private static void forgiveClosedTimers() {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread instanceof StormTimer.StormTimerTask timer) {
        timer.setOnKillFunc((_, failure) -> {
          if (timer.isActive()) {
            Utils.exitProcess(TIMER_FAILED, timer.getName() + " failed: " + failure);
          }
        });
      }
    }
  }

  private boolean isListed(String id) throws Exception {
    return cluster.getTopologySummaries().stream().anyMatch(each -> each.get_id().equals(id));
  }

  /** Storm has no call that tells when a local worker has ended, but it names its threads. */
  private static boolean hasExecutors() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().contains("-executor["));
  }

  /** A submitted topology. Closing kills it. */
  public interface Running extends AutoCloseable {}
}
