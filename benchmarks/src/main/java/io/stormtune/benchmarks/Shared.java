package io.stormtune.benchmarks;

/** Lets the copies of a component in a {@code LocalCluster} reach one object of the benchmark's. */
public final class Shared<T> extends InThisJvm {
  private static final long serialVersionUID = 1;

  private final transient T value;

  public Shared(T value) {
    this.value = value;
  }

  public T get() {
    return value;
  }
}
