package io.stormtune.benchmarks.sink;

import org.apache.storm.topology.IRichBolt;

/** The sink's peers, for the other suites. */
public final class Peers {
  private Peers() {}

  /** Returns a hand-written bolt that counts each tuple's first field in a loopback Redis. */
  public static IRichBolt foldingPipeline(int port, int size) {
    return new PipelineBolt(Target.at(port), size, Write.COUNT.byHand());
  }

  /** Returns the same bolt for counts that are the fields of one hash. */
  public static IRichBolt foldingPipeline(int port, int size, String hash) {
    return new PipelineBolt(
        Target.at(port),
        size,
        (batch, pipeline) ->
            Write.fold(batch).forEach((field, sum) -> pipeline.hincrBy(hash, field, sum)));
  }
}
