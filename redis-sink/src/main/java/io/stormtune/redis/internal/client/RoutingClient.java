package io.stormtune.redis.internal.client;

import java.util.Optional;
import java.util.function.Consumer;

/** One task's way to Redis: where the servers are, and the worker's connections to them. */
public final class RoutingClient {
  /** The least value that a server's {@code proto-max-bulk-len} can have. */
  public static final int ALWAYS_ACCEPTED_BYTES = 1 << 20;

  /** Redirects that follow each other for longer than this are a slot that is not settling. */
  private static final int MOST_DETOURS = 5;

  private final Deployment deployment;
  private final ConnectionPool pool;
  private final ServerLocator locator;
  private final Consumer<Throwable> errors;
  private final ArgumentLimits argumentLimits;
  private int detours;
  private boolean cluster;

  public RoutingClient(Deployment deployment, Consumer<Throwable> errors) {
    this.deployment = deployment;
    this.pool = ConnectionPool.share(deployment.connectionSettings());
    this.locator = deployment.locator(pool);
    this.errors = errors;
    this.argumentLimits = new ArgumentLimits(pool);
  }

  ConnectionSettings settings() {
    return deployment.connectionSettings();
  }

  /**
   * Returns where keys go now. Only this says whether the servers are a Cluster.
   *
   * @throws RedisException if that is not known, and nobody answers
   */
  public Routes routes() {
    Routes routes = locator.routes();
    cluster = routes.isCluster();
    return routes;
  }

  /**
   * Returns why the key's server would never take an argument of this length, if it would not. Ask
   * before sending one over {@link #ALWAYS_ACCEPTED_BYTES}: Redis refuses it by hanging up, which
   * looks like a failure that may pass.
   *
   * @throws RedisException if the server cannot be asked now
   */
  public Optional<String> refusalOfArgument(Bytes key, int length) {
    if (length <= ALWAYS_ACCEPTED_BYTES) {
      return Optional.empty();
    }
    Routes routes = routes();
    try {
      return argumentLimits.refusal(routes.ownerOf(key), length);
    } catch (RedisException e) {
      locator.failed();
      throw e;
    }
  }

  /** Runs writes. They count as confirmed only once the replicas asked for have them too. */
  public void run(Pipeline pipeline) {
    send(pipeline, deployment.replicaWait(cluster, errors));
  }

  /** Runs commands that no ack depends on. */
  public void query(Pipeline pipeline) {
    send(pipeline, ReplicaWait.NONE);
  }

  private void send(Pipeline pipeline, ReplicaWait wait) {
    pipeline.run(pool, wait);
    if (pipeline.failure().isPresent()) {
      locator.failed();
      argumentLimits.forget();
    }
    pipeline.redirector().ifPresent(locator::redirectedBy);
  }

  /** Throws unless it is worth going on at once with whatever the pipeline left undone. */
  public void throwIfFailed(Pipeline pipeline) {
    if (!cluster && pipeline.redirector().isPresent()) {
      // The caller has grouped its keys for one server, so it must start again.
      throw new RedisException(
          pipeline.redirector().get(), "keys are on other nodes" + Pipeline.CLUSTER_HINT);
    }
    detours = pipeline.detour().isPresent() ? detours + 1 : 0;
    Optional<String> failure =
        pipeline.failure().or(() -> pipeline.detour().filter(_ -> detours > MOST_DETOURS));
    if (failure.isPresent()) {
      detours = 0;
      throw new RedisException(failure.get());
    }
  }

  public void close() {
    locator.close();
    pool.release();
  }

  /** Names the servers, and no secret. */
  @Override
  public String toString() {
    return deployment.toString();
  }
}
