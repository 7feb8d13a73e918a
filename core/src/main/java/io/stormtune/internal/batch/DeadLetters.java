package io.stormtune.internal.batch;

import java.util.ArrayList;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** What a rejected tuple becomes: enough to store it, and to send it again after a fix. */
public final class DeadLetters {
  /** The stream's name. */
  public static final String STREAM = "dead-letters";

  private DeadLetters() {}

  /** Returns the stream's fields. Bolts may read the first two by position. */
  public static Fields fields() {
    return new Fields("values", "cause", "source", "stream", "fields");
  }

  /** Its lists are of a class that Storm's Kryo knows. */
  static Values of(Tuple tuple, String cause) {
    return new Values(
        new ArrayList<>(tuple.getValues()),
        cause,
        tuple.getSourceComponent(),
        tuple.getSourceStreamId(),
        new ArrayList<>(tuple.getFields().toList()));
  }
}
