package io.stormtune.benchmarks.examples;

import io.stormtune.examples.AdCampaigns;
import io.stormtune.examples.ScoringPipeline;
import io.stormtune.testbed.KafkaBroker;
import io.stormtune.testbed.RedisServer;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;

/** Starts the servers that an example needs, and calls its {@code main} with their addresses. */
public final class RunExample {
  private RunExample() {}

  /** Takes the example's simple name, then any further arguments for it. */
  public static void main(String[] args) {
    // The servers end with this JVM, which must be told to end: a LocalCluster leaves threads.
    try {
      Class<?> example = Class.forName(ScoringPipeline.class.getPackageName() + "." + args[0]);
      List<String> arguments = new ArrayList<>(List.of(RedisServer.start().uri()));
      if (example == ScoringPipeline.class || example == AdCampaigns.class) {
        arguments.add(KafkaBroker.start().address());
      }
      arguments.addAll(List.of(args).subList(1, args.length));
      Object asOneArgument = arguments.toArray(String[]::new);
      example.getMethod("main", String[].class).invoke(null, asOneArgument);
    } catch (ReflectiveOperationException | RuntimeException e) {
      (e instanceof InvocationTargetException call ? call.getTargetException() : e)
          .printStackTrace(System.err);
      System.exit(1);
    }
    System.exit(0);
  }
}
