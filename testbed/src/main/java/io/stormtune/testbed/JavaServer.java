package io.stormtune.testbed;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A server that runs from this JVM's classpath in a JVM of its own, and ends with this one. */
final class JavaServer implements AutoCloseable {
  /** These servers live for minutes and must leave the cores to the topology. */
  static final List<String> LIGHT_JVM =
      List.of("-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  private final String name;
  private final ServerProcess process = new ServerProcess();

  JavaServer(String name) {
    this.name = name;
  }

  /** Returns the server's working folder, which is deleted on {@link #close}. */
  Path folder() {
    return process.folder();
  }

  /** Runs {@code java} with {@code args}: any options, a main class, then its arguments. */
  void launch(String... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(LIGHT_JVM);
    command.addAll(List.of("-Djava.io.tmpdir=" + folder(), "-cp", absoluteClasspath()));
    command.addAll(List.of(args));
    process.launch(command);
  }

  /** Waits for the latest launch to end, and returns what it printed. */
  String awaitExit() {
    Waiting.until(name + " has ended", () -> !process.isAlive());
    return process.output();
  }

  /** Waits until the server accepts connections, or throws with what it printed as it died. */
  void awaitPort(int port) {
    process.awaitReady(name, () -> Ports.isListening(port));
  }

  /** Returns the processes that the server has started, and those that they have. */
  List<ProcessHandle> descendants() {
    return process.isAlive()
        ? ProcessHandle.of(process.pid()).stream().flatMap(ProcessHandle::descendants).toList()
        : List.of();
  }

  @Override
  public void close() {
    process.close();
  }

  private static String absoluteClasspath() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .map(entry -> Path.of(entry).toAbsolutePath().toString())
        .collect(joining(File.pathSeparator));
  }
}
