package io.stormtune.benchmarks;

import java.io.InvalidObjectException;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** An object whose deserialized copies are the object itself, so that tasks can report to it. */
public abstract class InThisJvm implements Serializable, AutoCloseable {
  private static final long serialVersionUID = 1;
  private static final Map<UUID, InThisJvm> OPEN = new ConcurrentHashMap<>();

  private final UUID id = UUID.randomUUID();

  protected final Object writeReplace() {
    OPEN.put(id, this);
    return this;
  }

  protected final Object readResolve() throws ObjectStreamException {
    InThisJvm original = OPEN.get(id);
    if (original == null) {
      throw new InvalidObjectException("closed, or made in another JVM");
    }
    return original;
  }

  @Override
  public final void close() {
    OPEN.remove(id);
  }
}
