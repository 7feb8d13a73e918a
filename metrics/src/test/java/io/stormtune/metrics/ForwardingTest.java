package io.stormtune.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.withSettings;

import io.stormtune.internal.host.BoltHost;
import io.stormtune.internal.host.SpoutHost;
import io.stormtune.internal.plan.ComponentKind;
import io.stormtune.internal.plan.Host;
import io.stormtune.metrics.internal.meter.MeasuringProbe;
import java.util.List;
import java.util.Map;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.Test;
import org.mockito.ArgumentCaptor;

/** A measured component gets every call that Storm makes. */
class ForwardingTest {
  private static final Map<String, String> CREDENTIALS = Map.of("token", "new");

  private final OutputFieldsDeclarer declarer = mock(OutputFieldsDeclarer.class);
  private final FakeWorker worker = new FakeWorker(topology());

  private static StormTopology topology() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("numbers", new Puppets.NumberSpout());
    builder.setBolt("work", new Puppets.ScriptedBolt()).shuffleGrouping("numbers");
    return QueueDelay.instrument(builder.createTopology());
  }

  private static Host.Contents measured(Object component) {
    return new Host.Contents(component, ComponentKind.PLAIN, List.of(new MeasuringProbe(false)));
  }

  @Test
  void aBoltGetsEveryCallAndItsCredentials() {
    IRichBolt bolt =
        mock(IRichBolt.class, withSettings().extraInterfaces(ICredentialsListener.class));
    BoltHost host = new BoltHost(measured(bolt));

    host.getComponentConfiguration();
    host.declareOutputFields(declarer);
    host.setCredentials(CREDENTIALS);
    host.prepare(worker.conf, worker.task("work", 0).context, new OutputCollector(new LastCall()));
    host.execute(worker.task("numbers", 0).tuple(List.of("key", 0L)));
    host.cleanup();

    verify(bolt).getComponentConfiguration();
    verify(bolt).declareOutputFields(declarer);
    verify((ICredentialsListener) bolt).setCredentials(CREDENTIALS);
    verify(bolt).prepare(eq(worker.conf), any(), any());
    verify(bolt).execute(any());
    verify(bolt).cleanup();
  }

  @Test
  void aSpoutGetsEveryCallAndEachOverloadOfItsEmitIsStamped() {
    IRichSpout spout =
        mock(IRichSpout.class, withSettings().extraInterfaces(ICredentialsListener.class));
    SpoutHost host = SpoutHost.of(measured(spout), false);
    LastCall storms = new LastCall();
    ArgumentCaptor<SpoutOutputCollector> given =
        ArgumentCaptor.forClass(SpoutOutputCollector.class);

    host.getComponentConfiguration();
    host.declareOutputFields(declarer);
    host.setCredentials(CREDENTIALS);
    host.open(worker.conf, worker.task("numbers", 0).context, new SpoutOutputCollector(storms));
    verify(spout).open(eq(worker.conf), any(), given.capture());
    host.activate();
    host.nextTuple();
    given.getValue().emit(List.of("a"));
    assertThat(storms.values).hasSize(2).startsWith("a");
    given.getValue().emit(List.of("b"), 1);
    assertThat(storms.values).hasSize(2).startsWith("b");
    host.ack(storms.messageId);
    given.getValue().emit("default", List.of("c"), 2);
    assertThat(storms.values).hasSize(2).startsWith("c");
    host.fail(storms.messageId);
    host.deactivate();
    host.close();

    verify(spout).getComponentConfiguration();
    verify(spout).declareOutputFields(declarer);
    verify((ICredentialsListener) spout).setCredentials(CREDENTIALS);
    verify(spout).activate();
    verify(spout).nextTuple();
    verify(spout).ack(1);
    verify(spout).fail(2);
    verify(spout).deactivate();
    verify(spout).close();
  }
}
