package io.stormtune.metrics.internal.stamp;

import io.stormtune.internal.plan.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Thrift;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.OutputFieldsGetter;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * How a topology says what is measured and what is stamped.
 *
 * <p>A measured component has a marker in its own configuration. A stamped stream declares one last
 * field more than its user did. The wrappers act on what they find declared, so it makes no
 * difference to them whether they were put there by hand or by {@code QueueDelay}.
 */
public final class Stamps {
  public static final String FIELD = "stormtune-emitted-at";
  private static final String MEASURED = "stormtune.queue-delay";

  private Stamps() {}

  public static boolean isStamped(Fields fields) {
    return fields.size() > 0 && FIELD.equals(fields.get(fields.size() - 1));
  }

  /**
   * Returns the number of values in a stamped tuple of this stream, or -1 if the stream is not
   * stamped. A packed tuple has one fewer, since it keeps its stamp apart from its values.
   */
  static int stampedSize(Fields declared) {
    return isStamped(declared) ? declared.size() : -1;
  }

  static Fields with(Fields fields) {
    List<String> names = without(fields).toList();
    names.add(FIELD);
    return new Fields(names);
  }

  public static Fields without(Fields fields) {
    return isStamped(fields) ? new Fields(fields.toList().subList(0, fields.size() - 1)) : fields;
  }

  /** Declares to {@code declarer} what {@code declaration} declares, with the stamp added. */
  public static void declare(
      Consumer<OutputFieldsDeclarer> declaration, OutputFieldsDeclarer declarer) {
    OutputFieldsGetter declared = new OutputFieldsGetter();
    declaration.accept(declared);
    declared
        .getFieldsDeclaration()
        .forEach((stream, info) -> {
          Fields fields = new Fields(info.get_output_fields());
          declarer.declareStream(
              stream, info.is_direct(), Names.isStormsOwn(stream) ? fields : with(fields));
        });
  }

  /** Returns a copy of a component's configuration that marks it as measured. */
  public static Map<String, Object> markMeasured(@Nullable Map<String, Object> conf) {
    Map<String, Object> marked = conf == null ? new HashMap<>() : new HashMap<>(conf);
    marked.put(MEASURED, true);
    return marked;
  }

  public static void markMeasured(ComponentCommon component) {
    Map<String, Object> conf = markMeasured(Utils.parseJson(component.get_json_conf()));
    // The only public way to the JSON writer with which Storm itself writes these settings.
    component.set_json_conf(Thrift.prepareComponentCommon(null, null, null, conf).get_json_conf());
  }

  public static boolean isMeasured(ComponentCommon component) {
    return Utils.parseJson(component.get_json_conf()).containsKey(MEASURED);
  }
}
