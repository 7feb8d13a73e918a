package io.stormtune.benchmarks.packing;

import static org.apache.flink.api.common.typeinfo.Types.STRING;
import static org.apache.flink.api.common.typeinfo.Types.TUPLE;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.api.java.tuple.Tuple7;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.RichParallelSourceFunction;
import org.apache.flink.util.Collector;

/**
 * Word count and ad events on an embedded Flink, with the input and the logic of the bolts. Flink
 * chains all steps up to the count into one thread. The counts stay in a plain map, as the bolts'
 * do, so that a checkpoint has no state to copy.
 */
final class FlinkJobs implements OtherEngine {
  private static final String LOOPBACK = "127.0.0.1";

  @Override
  public boolean hasJobFor(Workload workload) {
    return workload instanceof WordCount || workload instanceof AdEvents;
  }

  @Override
  public double measure(Workload workload, Duration window) throws Exception {
    try (Trial trial = new Trial(workload)) {
      StreamExecutionEnvironment flink = environment();
      DataStream<String> input = flink.addSource(new Input(trial), STRING);
      if (workload instanceof AdEvents ads) {
        countViews(input, ads.campaignOfAd(), trial);
      } else {
        FlatMapFunction<String, String> split = (line, out) -> WordCount.split(line, out::collect);
        count(input.flatMap(split, STRING), word -> word, trial);
      }
      JobClient job = flink.executeAsync();
      double perSecond = trial.measure(Source::taken, window);
      job.getJobExecutionResult().get(1, TimeUnit.MINUTES);
      trial.check(0);
      if (trial.source(0).acked() == 0) {
        throw new IllegalStateException("Flink completed no checkpoint");
      }
      return perSecond;
    }
  }

  private static StreamExecutionEnvironment environment() {
    Configuration config = new Configuration();
    config.set(RestOptions.BIND_ADDRESS, LOOPBACK);
    config.set(JobManagerOptions.BIND_HOST, LOOPBACK);
    config.set(TaskManagerOptions.BIND_HOST, LOOPBACK);
    config.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    StreamExecutionEnvironment flink =
        StreamExecutionEnvironment.createLocalEnvironment(Workload.TASKS, config);
    flink.getConfig().enableObjectReuse();
    flink.enableCheckpointing(1_000);
    return flink;
  }

  private static void countViews(
      DataStream<String> input, Map<String, String> campaignOfAd, Trial trial) {
    MapFunction<String, Tuple7<String, String, String, String, String, String, String>> parse =
        json -> {
          String[] f = AdEvents.parse(json);
          return Tuple7.of(f[0], f[1], f[2], f[3], f[4], f[5], f[6]);
        };
    DataStream<Tuple2<String, String>> views =
        input
            .map(parse, TUPLE(STRING, STRING, STRING, STRING, STRING, STRING, STRING))
            .filter(event -> AdEvents.isView(event.f4))
            .map(event -> Tuple2.of(event.f2, event.f5), TUPLE(STRING, STRING));
    DataStream<Tuple3<String, String, String>> joined =
        views.map(
            view -> Tuple3.of(campaignOfAd.get(view.f0), view.f0, view.f1),
            TUPLE(STRING, STRING, STRING));
    count(joined, view -> view.f0, trial);
  }

  private static <T> void count(DataStream<T> stream, KeySelector<T, String> key, Trial trial) {
    stream.keyBy(key, STRING).flatMap(new Count<>(key, trial), STRING);
  }

  /** A completed checkpoint counts as one ack. */
  private static final class Input extends RichParallelSourceFunction<String>
      implements CheckpointListener {
    private static final long serialVersionUID = 1;
    private static final int RECORDS_A_LOCK = 100;

    private final Trial trial;

    Input(Trial trial) {
      this.trial = trial;
    }

    @Override
    public void run(SourceContext<String> context) {
      Source source = source();
      while (source.hasNext()) {
        synchronized (context.getCheckpointLock()) {
          for (int i = 0; i < RECORDS_A_LOCK; i++) {
            context.collect((String) source.next().get(0));
          }
        }
      }
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
      source().ack();
    }

    @Override
    public void cancel() {
      source().stop();
    }

    private Source source() {
      return trial.source(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask());
    }
  }

  private static final class Count<T> extends RichFlatMapFunction<T, String> {
    private static final long serialVersionUID = 1;

    private final KeySelector<T, String> key;
    private final Trial trial;

    @SuppressWarnings("NullAway.Init")
    private transient Counts counts;

    Count(KeySelector<T, String> key, Trial trial) {
      this.key = key;
      this.trial = trial;
    }

    @Override
    public void open(OpenContext context) {
      counts = trial.newCounts();
    }

    @Override
    public void flatMap(T record, Collector<String> nothing) throws Exception {
      counts.increment(key.getKey(record));
    }
  }
}
