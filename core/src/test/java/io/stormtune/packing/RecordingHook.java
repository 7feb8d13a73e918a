package io.stormtune.packing;

import io.stormtune.packing.Journal.Topic;
import java.util.Objects;
import org.apache.storm.hooks.BaseTaskHook;
import org.apache.storm.hooks.info.BoltAckInfo;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.hooks.info.BoltFailInfo;
import org.apache.storm.hooks.info.EmitInfo;
import org.apache.storm.hooks.info.SpoutAckInfo;
import org.apache.storm.hooks.info.SpoutFailInfo;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.Utils;

/** Notes each call, apart from those about Storm's own streams, such as the ackers'. */
final class RecordingHook extends BaseTaskHook {
  private final Journal journal;
  private final String component;

  RecordingHook(Journal journal, String component) {
    this.journal = journal;
    this.component = component;
  }

  @Override
  public void emit(EmitInfo info) {
    if (!Utils.isSystemId(info.stream)) {
      // For a direct emit that it drops, Storm names one task, which is null.
      long tasks = info.outTasks.stream().filter(Objects::nonNull).count();
      note("emit to " + tasks + " on " + info.stream + Item.show(info.values));
    }
  }

  @Override
  public void spoutAck(SpoutAckInfo info) {
    note("spoutAck " + info.messageId);
  }

  @Override
  public void spoutFail(SpoutFailInfo info) {
    note("spoutFail " + info.messageId);
  }

  @Override
  public void boltExecute(BoltExecuteInfo info) {
    note("boltExecute ", info.tuple);
  }

  @Override
  public void boltAck(BoltAckInfo info) {
    note("boltAck ", info.tuple);
  }

  @Override
  public void boltFail(BoltFailInfo info) {
    note("boltFail ", info.tuple);
  }

  private void note(String call, Tuple tuple) {
    if (!Utils.isSystemId(tuple.getSourceStreamId())) {
      note(call + tuple.getSourceStreamId() + Item.show(tuple.getValues()));
    }
  }

  private void note(String call) {
    journal.note(Topic.HOOK_CALLS, component + " " + call);
  }
}
