package io.stormtune.internal.plan;

import java.io.Serializable;
import java.util.List;
import org.apache.storm.task.TopologyContext;

/**
 * The fields that every input of one of our bolts must have. The builder finds this object inside
 * the bolt, and refuses the topology. Without the builder, the bolt checks as it is prepared.
 *
 * @param reader what an error calls the bolt
 */
public record RequiredFields(String reader, List<String> fields) implements Serializable {
  /** Checks each input of a task. */
  public void checkInputs(TopologyContext context) {
    for (var input : context.getThisSources().keySet()) {
      check(
          context.getThisComponentId(),
          input.get_componentId(),
          input.get_streamId(),
          context.getComponentOutputFields(input).toList());
    }
  }

  /**
   * Checks one input of a bolt. Ticks and checkpoints need no fields.
   *
   * @throws IllegalArgumentException naming the missing fields, and those that are declared
   */
  public void check(String bolt, String source, String stream, List<String> declared) {
    List<String> missing = fields.stream().filter(field -> !declared.contains(field)).toList();
    if (!missing.isEmpty() && !Names.isStormsOwn(stream)) {
      throw new IllegalArgumentException(
          "%s in '%s' reads the fields %s, but the stream '%s' of '%s' lacks %s; it declares %s"
              .formatted(reader, bolt, fields, stream, source, missing, declared));
    }
  }
}
