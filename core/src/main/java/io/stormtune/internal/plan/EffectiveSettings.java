package io.stormtune.internal.plan;

import java.time.Duration;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.utils.ObjectReader;

/**
 * The settings of Storm's that more than one block depends on.
 *
 * @param conf a topology's or a task's settings, with Storm's defaults filled in
 */
public record EffectiveSettings(Map<String, Object> conf) {
  private static final int DEFAULT_TIMEOUT_SECONDS = 30;

  /** Returns the message timeout as it is set, whether or not messages time out. */
  public Duration messageTimeout() {
    return Duration.ofSeconds(
        number(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, DEFAULT_TIMEOUT_SECONDS));
  }

  public boolean messagesTimeOut() {
    return ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS), true);
  }

  /** Returns the least age at which a message times out, or the largest long if none does. */
  public long timeoutNanos() {
    return messagesTimeOut() ? messageTimeout().toNanos() : Long.MAX_VALUE;
  }

  /** Returns the period of a component's ticks, or zero if it has none. */
  public Duration tickPeriod() {
    return Duration.ofSeconds(number(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 0));
  }

  public boolean hasAckers() {
    return StormCommon.hasAckers(conf);
  }

  /** Returns whether the user has set the pending limit, if only to 0, which means none. */
  public boolean hasFixedPendingLimit() {
    return conf.get(Config.TOPOLOGY_MAX_SPOUT_PENDING) != null;
  }

  /** Returns the user's pending limit for each spout task, or 0 if there is none. */
  public int fixedPendingLimit() {
    return number(Config.TOPOLOGY_MAX_SPOUT_PENDING, 0);
  }

  public int workers() {
    return number(Config.TOPOLOGY_WORKERS, 1);
  }

  /** Returns the number of tuples that an executor's queue holds. */
  public int queueSize() {
    return number(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 32_768);
  }

  /** Returns whether Storm keeps what a thread sends until that thread flushes. */
  public boolean batchesTransfers() {
    return number(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, 1) > 1
        || number(Config.TOPOLOGY_TRANSFER_BATCH_SIZE, 1) > 1;
  }

  private int number(String key, int otherwise) {
    return ObjectReader.getInt(conf.get(key), otherwise);
  }
}
