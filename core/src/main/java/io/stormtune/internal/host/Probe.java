package io.stormtune.internal.host;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.storm.spout.ISpout;
import org.apache.storm.task.IBolt;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IComponent;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** The plug-in through which {@code stormtune-metrics} measures a hosted spout or bolt. */
public interface Probe extends Serializable {
  /** Declares the streams of a component that was wrapped by hand, before a topology existed. */
  void declareOutputFields(IComponent component, OutputFieldsDeclarer declarer);

  /** Returns the configuration of such a component, given its own. */
  @Nullable Map<String, Object> configure(@Nullable Map<String, Object> own);

  /**
   * Starts to measure a bolt's task, before the bolt is prepared.
   *
   * @param bolt the user's
   * @param collector Storm's own
   */
  OfBolt attach(HostedTask task, IBolt bolt, OutputCollector collector);

  /** Starts to measure a spout's task, before the spout is opened. */
  OfSpout attach(HostedTask task);

  /** What both kinds of task do. The defaults measure nothing. */
  interface OfTask {
    /** Returns the context that the user's code gets in place of Storm's. */
    default TopologyContext contextFor(TopologyContext storms) {
      return storms;
    }

    /** Runs once the user's {@code prepare} or {@code open} has returned. */
    default void started() {}

    /** Runs, on any thread, before the user's {@code cleanup} or {@code close}. */
    default void stopped() {}

    /** Returns what to give Storm in place of the values of an emit. Any thread may call it. */
    default List<Object> stamp(String stream, List<Object> values) {
      return values;
    }

    /** Returns the stamp for an emit that travels in a parcel. Any thread may call it. */
    default long stampPacked(String stream) {
      return 0;
    }
  }

  /** Measures one task of a bolt. */
  interface OfBolt extends OfTask {
    /**
     * Has the bolt execute a tuple of Storm's, or a {@code PackedTuple}, which it must not wrap.
     */
    default void execute(IBolt bolt, Tuple input) {
      bolt.execute(input);
    }

    /** Returns the tuple that {@link #execute} was given, for one that the bolt holds. */
    default Tuple original(Tuple held) {
      return held;
    }

    /** Learns, on any thread, that the bolt has acked or failed a tuple. */
    default void settled(Tuple held, boolean acked) {}

    /** Learns, on any thread, of an error that the bolt reports to Storm. */
    default void errorReported(Throwable error) {}
  }

  /** Measures one task of a spout. */
  interface OfSpout extends OfTask {
    /** Asks the spout for tuples. It is not called while the spout is held back. */
    default void nextTuple(ISpout spout) {
      spout.nextTuple();
    }

    /** Learns that the topology has been activated or deactivated. */
    default void setActive(boolean active) {}

    /** Returns the id to track a message by in place of the user's, once its emit is stamped. */
    default Object track(Object messageId) {
      return messageId;
    }

    /** Learns that a message has come back, and returns the user's id for it. */
    default Object settled(Object tracked, boolean acked) {
      return tracked;
    }
  }
}
