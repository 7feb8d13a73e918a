package io.stormtune.testbed;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A child process and its temporary folder, neither of which outlives this JVM.
 *
 * <p>Shutdown hooks do not run when a JVM is killed or halts, as Storm makes it do. So a small
 * shell reads the child's process id from a pipe, and cleans up when the pipe closes, however that
 * comes about.
 */
final class ServerProcess implements AutoCloseable {
  private static final String WATCHDOG =
      """
      trap '' INT TERM HUP
      pid=
      while read -r line; do pid=$line; done
      [ -z "$pid" ] || kill -9 "$pid"
      rm -rf "$1"
      """;

  private final Path folder;
  private final Process watchdog;
  private volatile @Nullable Process child;

  ServerProcess() {
    try {
      folder = Files.createTempDirectory("stormtune-redis");
      watchdog =
          new ProcessBuilder("sh", "-c", WATCHDOG, "watchdog", folder.toString())
              .redirectOutput(Redirect.DISCARD)
              .redirectError(Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path folder() {
    return folder;
  }

  synchronized void launch(List<String> command) {
    kill();
    try {
      child =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("output.log").toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException("could not run " + command.get(0), e);
    }
    watch(Long.toString(pid()));
  }

  /** Waits until the latest launch is ready, or throws with what it printed as it died. */
  void awaitReady(String name, BooleanSupplier ready) {
    Waiting.until(name + " is ready", () -> !isAlive() || ready.getAsBoolean());
    if (!isAlive()) {
      throw new IllegalStateException(name + " did not start:\n" + output());
    }
  }

  /** Adds text to a file in the folder, which it creates if need be. */
  void append(String file, String text) {
    try {
      Files.writeString(folder.resolve(file), text, CREATE, APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns what the latest launch has printed. */
  String output() {
    try {
      return new String(Files.readAllBytes(folder.resolve("output.log")), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean isAlive() {
    Process process = child;
    return process != null && process.isAlive();
  }

  long pid() {
    Process process = child;
    if (process == null) {
      throw new IllegalStateException("the server is not running");
    }
    return process.pid();
  }

  void signal(String name) {
    try {
      Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid()).start();
      if (kill.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("could not send SIG" + name + " to process " + pid());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  synchronized void kill() {
    Process process = child;
    if (process != null) {
      process.destroyForcibly().onExit().join();
      child = null;
      // The id may now be given to a stranger.
      watch("");
    }
  }

  @Override
  public synchronized void close() {
    kill();
    try {
      watchdog.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    watchdog.onExit().join();
  }

  private void watch(String pid) {
    try {
      watchdog.getOutputStream().write((pid + "\n").getBytes(US_ASCII));
      watchdog.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
