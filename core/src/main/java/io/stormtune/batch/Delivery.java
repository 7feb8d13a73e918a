package io.stormtune.batch;

import java.util.Objects;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * One tuple on its way to a {@link Destination}, which confirms it, rejects it or leaves it open.
 *
 * <pre>{@code
 * if (table.insert(delivery.value())) {
 *   delivery.confirm();
 * }
 * }</pre>
 *
 * <p>The first verdict stands. Only the thread that writes the batch may use a delivery.
 *
 * @param <T> what the destination made of the tuple
 */
public final class Delivery<T> {
  final Tuple tuple;
  final long bytes;
  final long arrivalNanos;
  private final @Nullable T value;
  private boolean open = true;
  private @Nullable Throwable rejection;

  Delivery(Tuple tuple, @Nullable T value, long bytes, long arrivalNanos) {
    this.tuple = tuple;
    this.value = value;
    this.bytes = bytes;
    this.arrivalNanos = arrivalNanos;
  }

  /** Returns what {@link Destination#convert} made of the tuple. */
  public T value() {
    return Objects.requireNonNull(value);
  }

  /** Returns whether there is no verdict yet. */
  public boolean isOpen() {
    return open;
  }

  /** Says that the store has the tuple, so that it is acked. */
  public void confirm() {
    open = false;
  }

  /** Says that the tuple itself is at fault, so that writing it again would not help. */
  public void reject(Throwable cause) {
    if (open) {
      open = false;
      rejection = cause;
    }
  }

  @Nullable Throwable rejection() {
    return rejection;
  }
}
