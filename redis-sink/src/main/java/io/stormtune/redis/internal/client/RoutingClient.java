package io.stormtune.redis.internal.client;

import java.util.Optional;
import java.util.function.Consumer;

/** One task's way to Redis: where the servers are, and the worker's connections to them. */
public final class RoutingClient {
  /** Redirects that follow each other for longer than this are a slot that is not settling. */
  private static final int MOST_DETOURS = 5;

  private final Deployment deployment;
  private final ConnectionPool pool;
  private final ServerLocator locator;
  private final Consumer<Throwable> errors;
  private int detours;

  public RoutingClient(Deployment deployment, Consumer<Throwable> errors) {
    this.deployment = deployment;
    this.pool = ConnectionPool.share(deployment.connectionSettings());
    this.locator = deployment.locator(pool);
    this.errors = errors;
  }

  public Routes routes() {
    return locator.routes();
  }

  /** Runs writes. They count as confirmed only once the replicas asked for have them too. */
  public void run(Pipeline pipeline) {
    query(pipeline.waitingFor(new ReplicaWait(deployment.replicas(), errors)));
  }

  /** Runs commands that no ack depends on. */
  public void query(Pipeline pipeline) {
    pipeline.run(pool);
    if (pipeline.failure().isPresent()) {
      locator.failed();
    }
    pipeline.redirector().ifPresent(locator::redirectedBy);
  }

  /** Throws unless it is worth going on at once with whatever the pipeline left undone. */
  public void throwIfFailed(Pipeline pipeline) {
    detours = pipeline.detour().isPresent() ? detours + 1 : 0;
    Optional<String> failure =
        pipeline.failure().or(() -> pipeline.detour().filter(any -> detours > MOST_DETOURS));
    if (failure.isPresent()) {
      detours = 0;
      boolean misdescribed = !deployment.isCluster() && pipeline.redirector().isPresent();
      throw new RedisException(
          failure.get() + (misdescribed ? "; for a Cluster, use RedisEndpoint.cluster" : ""));
    }
  }

  public void close() {
    locator.close();
    pool.release();
  }
}
