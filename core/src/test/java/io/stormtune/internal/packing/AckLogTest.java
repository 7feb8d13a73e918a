package io.stormtune.internal.packing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class AckLogTest {
  private static final int ACKS = 500_000;

  private long next = 1;
  private long wrong;

  @Test
  void eachAckIsReadWholeOnceAndInOrderWhileAnotherThreadKeepsLooking() throws Exception {
    AckLog log = new AckLog();
    AckLog.Reader reader = (root, edges) -> wrong += root == next++ && edges == -root ? 0 : 1;
    AtomicBoolean done = new AtomicBoolean();
    Thread sweeper =
        new Thread(() -> {
          while (!done.get()) {
            synchronized (log) {
              log.readSome(reader);
            }
            Thread.yield();
          }
        });
    sweeper.start();

    for (long ack = 1; ack <= ACKS; ack++) {
      if (log.add(ack, -ack) || ack % 777 == 0 || ack == ACKS) {
        synchronized (log) {
          log.readAll(reader);
        }
      }
    }
    done.set(true);
    sweeper.join();

    assertThat(wrong).isZero();
    assertThat(next).isEqualTo(ACKS + 1);
  }
}
