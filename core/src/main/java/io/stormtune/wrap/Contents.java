package io.stormtune.wrap;

import io.stormtune.internal.plan.Serialization;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.topology.StatefulBoltExecutor;
import org.apache.storm.topology.WindowedBoltExecutor;

/**
 * What a spout, bolt or grouping is made of, under any number of wrappers.
 *
 * <p>Storm's wrappers and users' keep what they wrap in private fields. But all of it must be
 * serializable, so serializing the component to nowhere visits every layer, whoever wrote it.
 */
public final class Contents {
  private final Set<Class<?>> classes;

  private Contents(Set<Class<?>> classes) {
    this.classes = classes;
  }

  /** Looks through {@code component}, which has not been prepared or opened. */
  public static Contents of(Object component) {
    Set<Class<?>> classes = new HashSet<>();
    try (ObjectOutputStream out = new ClassCollector(classes)) {
      out.writeObject(component);
    } catch (IOException e) {
      Serialization.requireSerializable(component, component.getClass().getName());
      throw new UncheckedIOException(e); // The line above throws first, and names the field.
    }
    return new Contents(classes);
  }

  /** Returns whether the component is, wraps or holds an instance of {@code type}. */
  public boolean has(Class<?> type) {
    return classes.stream().anyMatch(type::isAssignableFrom);
  }

  /** Returns whether another process does the bolt's work, so that {@code execute} only queues. */
  public boolean isMultilangBolt() {
    return has(ShellBolt.class);
  }

  /** Returns whether Storm keeps the bolt's tuples until a window closes or a state is saved. */
  public boolean isWindowedOrStateful() {
    return has(WindowedBoltExecutor.class) || has(StatefulBoltExecutor.class);
  }

  private static final class ClassCollector extends ObjectOutputStream {
    private final Set<Class<?>> classes;

    ClassCollector(Set<Class<?>> classes) throws IOException {
      super(OutputStream.nullOutputStream());
      this.classes = classes;
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) {
      if (object != null) {
        classes.add(object.getClass());
      }
      return object;
    }
  }
}
