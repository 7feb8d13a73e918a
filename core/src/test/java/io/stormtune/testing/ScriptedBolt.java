package io.stormtune.testing;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;

/** A bolt whose {@code execute} is a lambda. Its streams have one field each. */
final class ScriptedBolt extends BaseRichBolt {
  interface Script extends Serializable {
    void run(ScriptedBolt bolt, Tuple input);
  }

  private final Script script;
  private final HashMap<String, Object> ownConfig = new HashMap<>();
  private String directStream;
  transient Map<String, Object> config;
  transient TopologyContext context;
  transient OutputCollector out;

  ScriptedBolt(Script script) {
    this.script = script;
  }

  ScriptedBolt with(String key, Object value) {
    ownConfig.put(key, value);
    return this;
  }

  ScriptedBolt withDirectStream(String id) {
    directStream = id;
    return this;
  }

  @Override
  public void prepare(Map<String, Object> config, TopologyContext context, OutputCollector out) {
    this.config = config;
    this.context = context;
    this.out = out;
  }

  @Override
  public void execute(Tuple input) {
    script.run(this, input);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("value"));
    declarer.declareStream("side", new Fields("value"));
    if (directStream != null) {
      declarer.declareStream(directStream, true, new Fields("value"));
    }
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return ownConfig;
  }
}
