package io.stormtune.benchmarks.packing;

import java.util.Map;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;

/** A multilang bolt that emits what it gets. */
final class PythonForward extends ShellBolt implements IRichBolt {
  private static final long serialVersionUID = 1;
  private static final String PROGRAM =
      """
      import json, os, sys
      END = b"\\nend\\n"
      rest = b""
      while chunk := sys.stdin.buffer.read1(65536):
          *requests, rest = (rest + chunk).split(END)
          replies = []
          for request in map(json.loads, requests):
              if "pidDir" in request:
                  replies.append({"pid": os.getpid()})
              elif request["stream"] == "__heartbeat":
                  replies.append({"command": "sync"})
              else:
                  replies.append({"command": "emit", "anchors": [request["id"]],
                                  "tuple": request["tuple"], "need_task_ids": False})
                  replies.append({"command": "ack", "id": request["id"]})
          sys.stdout.buffer.write(b"".join(json.dumps(each).encode() + END for each in replies))
          sys.stdout.buffer.flush()
      """;

  private final Fields fields;

  PythonForward(Fields fields) {
    super("python3", "-c", PROGRAM);
    this.fields = fields;
    changeChildCWD(false);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(fields);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return Map.of();
  }
}
