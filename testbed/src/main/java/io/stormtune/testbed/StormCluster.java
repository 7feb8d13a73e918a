package io.stormtune.testbed;

import static io.stormtune.testbed.Ports.LOOPBACK;

import java.io.IOException;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/**
 * A real Storm cluster with two worker slots: ZooKeeper, Nimbus and a Supervisor, each a process.
 *
 * <p>Nimbus runs any jar that it is sent, and Storm's daemons and workers cannot be told to listen
 * on loopback alone. So the cluster starts only where loopback is all there is, in a network
 * namespace such as {@code scripts/cluster-demo} makes. There Storm's usual ports are free, and
 * {@code StormSubmitter} finds the cluster with no settings.
 */
public final class StormCluster implements AutoCloseable {
  private static final int ZOOKEEPER_PORT = 2181;
  private static final int NIMBUS_PORT = 6627;
  private static final int SUPERVISOR_PORT = 6628;
  private static final String WORKER_MAIN = "org.apache.storm.daemon.worker.Worker";
  private static final String LOG_WRITER_MAIN = "org.apache.storm.LogWriter";

  private static final String LOG_TO_FILE =
      """
      <Configuration shutdownHook="disable">
        <Appenders>
          <File name="file" fileName="%s">
            <PatternLayout pattern="%%d %%p [%%t] %%c{1} %%m%%n"/>
          </File>
        </Appenders>
        <Loggers>
          <Logger name="org.apache.kafka" level="warn"/>
          <Root level="info"><AppenderRef ref="file"/></Root>
        </Loggers>
      </Configuration>
      """;

  private final Path home;
  private final JavaServer zooKeeper = new JavaServer("ZooKeeper");
  private final JavaServer nimbus = new JavaServer("Nimbus");
  private final JavaServer supervisor = new JavaServer("the Supervisor");

  private StormCluster(Path home) {
    this.home = home;
  }

  /**
   * Starts the daemons and waits until both slots are on offer.
   *
   * @param home an empty folder for the cluster's settings and state, with its logs in {@code logs}
   * @param workerJars all that a worker has on its classpath besides the topology's jar
   * @throws IllegalStateException if there is any network interface other than loopback
   */
  public static StormCluster start(Path home, List<Path> workerJars) throws IOException {
    requireLoopbackOnly();
    StormCluster cluster = new StormCluster(home.toAbsolutePath());
    try {
      cluster.install(workerJars);
      cluster.launch();
      return cluster;
    } catch (IOException | RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  /** Returns the workers' JVMs. */
  public List<ProcessHandle> workers() {
    return supervisor.descendants().stream().filter(StormCluster::isWorker).toList();
  }

  /** Kills a topology and waits until its workers have ended. */
  public void kill(String topology) throws TException {
    KillOptions atOnce = new KillOptions();
    atOnce.set_wait_secs(0);
    try (NimbusClient client = connect()) {
      client.getClient().killTopologyWithOpts(topology, atOnce);
    }
    Waiting.until("the workers have ended", () -> workers().isEmpty());
  }

  @Override
  public void close() {
    List<ProcessHandle> orphans = supervisor.descendants();
    supervisor.close();
    orphans.forEach(ProcessHandle::destroyForcibly);
    nimbus.close();
    zooKeeper.close();
  }

  private static void requireLoopbackOnly() throws SocketException {
    for (NetworkInterface network : Collections.list(NetworkInterface.getNetworkInterfaces())) {
      if (!network.isLoopback()) {
        throw new IllegalStateException(
            "Storm's daemons would be reachable through "
                + network.getName()
                + "; start them in a network namespace, as scripts/cluster-demo does");
      }
    }
  }

  private void install(List<Path> workerJars) throws IOException {
    Path lib = Files.createDirectories(home.resolve("lib-worker"));
    for (Path jar : workerJars) {
      Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar.toAbsolutePath());
    }
    // Storm's defaults but for the polling periods, which would add minutes of waiting.
    write(
        "conf/storm.yaml",
        """
        storm.local.hostname: %1$s
        supervisor.slots.ports: [6700, 6701]
        topology.worker.logwriter.childopts: %2$s -Xmx64m
        worker.childopts: -Xmx768m -XX:+UseSerialGC
        nimbus.monitor.freq.secs: 1
        supervisor.monitor.frequency.secs: 1
        supervisor.heartbeat.frequency.secs: 1
        supervisor.worker.shutdown.sleep.secs: 1
        task.refresh.poll.secs: 1
        """
            .formatted(LOOPBACK, String.join(" ", JavaServer.LIGHT_JVM)));
    write("log4j2/daemon.xml", LOG_TO_FILE.formatted("${sys:storm.home}/logs/${sys:daemon}.log"));
    write(
        "log4j2/worker.xml",
        LOG_TO_FILE.formatted("${sys:storm.home}/logs/${sys:storm.id}-${sys:worker.port}.log"));
  }

  private void write(String name, String text) throws IOException {
    Path file = home.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private void launch() {
    zooKeeper.launch(
        "-Dzookeeper.admin.enableServer=false",
        "org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServerMain",
        Integer.toString(ZOOKEEPER_PORT),
        "data");
    zooKeeper.awaitPort(ZOOKEEPER_PORT);
    launchDaemon(nimbus, "nimbus", "org.apache.storm.daemon.nimbus.Nimbus");
    launchDaemon(supervisor, "supervisor", "org.apache.storm.daemon.supervisor.Supervisor");
    nimbus.awaitPort(NIMBUS_PORT);
    supervisor.awaitPort(SUPERVISOR_PORT);
    try (NimbusClient client = connect()) {
      Waiting.until("Nimbus knows the Supervisor", () -> hasSupervisor(client));
    }
  }

  private void launchDaemon(JavaServer daemon, String name, String mainClass) {
    daemon.launch(
        "-Ddaemon=" + name,
        "-Dstorm.home=" + home,
        "-Dstorm.conf.file=" + home.resolve("conf/storm.yaml"),
        "-Dlog4j.configurationFile=" + home.resolve("log4j2/daemon.xml"),
        mainClass);
  }

  @SuppressWarnings("deprecation") // its replacement is not in Storm 2.6
  private static NimbusClient connect() {
    return NimbusClient.getConfiguredClient(Utils.readStormConfig());
  }

  private static boolean hasSupervisor(NimbusClient client) {
    try {
      return client.getClient().getClusterInfo().get_supervisors_size() > 0;
    } catch (TException e) {
      throw new IllegalStateException("Nimbus did not answer", e);
    }
  }

  /** A worker's parent, which only copies its output to the log, repeats its command line. */
  private static boolean isWorker(ProcessHandle process) {
    String command;
    try {
      // ProcessHandle.info() cuts long command lines short.
      command = Files.readString(Path.of("/proc", Long.toString(process.pid()), "cmdline"));
    } catch (IOException ended) {
      return false;
    }
    return command.contains(WORKER_MAIN) && !command.contains(LOG_WRITER_MAIN);
  }
}
